"""What the queue and the library cost, in CPU time: ``python -m benchmarks.review``, on a database of its own."""

import os
import subprocess
import sys
import tempfile


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
        program = "import django; django.setup(); from benchmarks.review_cases import measure; measure()"
        subprocess.run([sys.executable, "-c", program], env=os.environ | settings, check=True)


if __name__ == "__main__":
    main()
