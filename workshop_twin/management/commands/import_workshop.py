from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from twin.accounts.audit import COMMAND_LINE
from twin.layout.transfer import import_file
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Add the workshop in a file, or update the one with its slug. A running server takes it up at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        workshop = import_file(file, COMMAND_LINE, warn=lambda warning: self.stderr.write(str(warning)))
        plan = workshop.plan
        self.stdout.write(
            f"Imported {plan.slug}, version {workshop.version}. Cameras: {len(plan.cameras)}, zones: {len(plan.zones)}."
        )
