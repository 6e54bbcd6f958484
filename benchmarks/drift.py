"""Drift and its cure, through the review API and a real training run.

``python -m benchmarks.drift MODEL --minutes 10``, where MODEL was fitted to the first 60% of ``factory/march``.
It works in a database of its own, and needs the teacher.
"""

import argparse

from benchmarks.homes import in_new_twin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", help="the folder of the March model")
    parser.add_argument("--minutes", type=float, default=10, help="of the night's run")
    parser.add_argument("--march-frames", type=int, default=60, help="that the teacher labels for the library")
    given = parser.parse_args()
    if not given.model:
        print("Skipped: give it the folder of a model that `adapt` fitted to the first 60% of factory/march.")
        return
    in_new_twin("drift_night", "measure", given.model, given.minutes, given.march_frames)


if __name__ == "__main__":
    main()
