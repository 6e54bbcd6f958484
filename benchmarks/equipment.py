"""How soon a PLC hears of an alarm, and how well a rig places defects: ``python -m benchmarks.equipment``."""

import os
import shutil
import subprocess
import sys
import tempfile


def main() -> None:
    if shutil.which("mbpoll") is None:
        sys.exit("mbpoll is not installed")
    with tempfile.TemporaryDirectory() as home:
        settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
        program = "import django; django.setup(); from benchmarks.equipment_cases import measure; measure()"
        subprocess.run([sys.executable, "-c", program], env=os.environ | settings, check=True)


if __name__ == "__main__":
    main()
