from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from twin.layout.installation import claim_media
from twin.system.backups import back_up
from vision.errors import InputError
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Copy the database, media and models into a new folder in DIR, and print it. The twin may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--keep", type=int, metavar="N", help="then keep only this twin's newest N backups in DIR")

    def handle(self, *args: Any, folder: Path, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise InputError("--keep must be at least 1.")
        claim_media()
        self.stdout.write(back_up(folder, keep).folder)
