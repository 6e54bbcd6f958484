"""Pages, reports, replay seeks and storage, with 90 days of 60 people round the clock.

Run as ``python -m benchmarks.history``. It works in a database of its own, which takes about 1 GB while it runs.
"""

import argparse

from benchmarks.homes import in_new_twin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=90)
    days = parser.parse_args().days
    in_new_twin("history_cases", "measure", days)


if __name__ == "__main__":
    main()
