from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from twin.system.restoring import restore
from vision.home import only_twin
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Fill an empty twin from a backup. The database may be of the other kind: this moves SQLite to PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a backup, or a folder of them for its newest")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        with only_twin(settings.TWIN_HOME):
            manifest = restore(folder)
        self.stdout.write(f"Restored the backup of {manifest.made:%Y-%m-%d %H:%M} UTC, with {manifest.files} files.")
