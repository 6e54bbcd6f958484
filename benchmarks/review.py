"""What the queue and the library cost, in CPU time: ``python -m benchmarks.review``, on a database of its own."""

from benchmarks.homes import in_new_twin


def main() -> None:
    in_new_twin("review_cases")


if __name__ == "__main__":
    main()
