"""What a workstation costs the server: for each report, and for its pages with a week behind them."""

from benchmarks.homes import in_new_twin


def main() -> None:
    in_new_twin("workstation_cases")


if __name__ == "__main__":
    main()
