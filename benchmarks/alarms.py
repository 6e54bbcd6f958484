"""What rules and alarms cost, in CPU time: ``python -m benchmarks.alarms``. It works in a database of its own."""

from benchmarks.homes import in_new_twin


def main() -> None:
    in_new_twin("alarms_cases")


if __name__ == "__main__":
    main()
