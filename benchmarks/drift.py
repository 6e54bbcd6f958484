"""Drift and its cure, through the review API and a real training run.

``python -m benchmarks.drift MODEL --minutes 10``, where MODEL was fitted to the first 60% of ``factory/march``.
It works in a database of its own, and needs the teacher.
"""

import argparse
import os
import subprocess
import sys
import tempfile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", help="the folder of the March model")
    parser.add_argument("--minutes", type=float, default=10, help="of the night's run")
    parser.add_argument("--march-frames", type=int, default=60, help="that the teacher labels for the library")
    given = parser.parse_args()
    if not given.model:
        print("Skipped: give it the folder of a model that `adapt` fitted to the first 60% of factory/march.")
        return
    with tempfile.TemporaryDirectory() as home:
        settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
        call = f"measure({given.model!r}, {given.minutes}, {given.march_frames})"
        program = f"import django; django.setup(); from benchmarks.drift_night import measure; {call}"
        subprocess.run([sys.executable, "-c", program], env=os.environ | settings | {"REDIS_URL": ""}, check=True)


if __name__ == "__main__":
    main()
