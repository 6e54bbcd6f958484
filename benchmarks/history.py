"""Pages, reports, replay seeks and storage, with 90 days of 60 people round the clock.

Run as ``python -m benchmarks.history``. It works in a database of its own, which takes about 1 GB while it runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=90)
    days = parser.parse_args().days
    with tempfile.TemporaryDirectory() as home:
        settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
        program = f"import django; django.setup(); from benchmarks.history_cases import measure; measure({days})"
        subprocess.run([sys.executable, "-c", program], env=os.environ | settings, check=True)


if __name__ == "__main__":
    main()
