"""How soon a PLC hears of an alarm, and how well a rig places defects: ``python -m benchmarks.equipment``."""

import shutil
import sys

from benchmarks.homes import in_new_twin


def main() -> None:
    if shutil.which("mbpoll") is None:
        sys.exit("mbpoll is not installed")
    in_new_twin("equipment_cases")


if __name__ == "__main__":
    main()
