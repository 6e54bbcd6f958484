"""What a workstation costs the server: for each report, and for its pages with a week behind them."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory


def main() -> None:
    with TemporaryDirectory() as home:
        code = "import django; django.setup(); from benchmarks.workstation_cases import measure; measure()"
        settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
        subprocess.run([sys.executable, "-c", code], env=os.environ | settings, check=True)


if __name__ == "__main__":
    main()
