from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from inspection.quality.archives import USUAL_DAYS, archive_in_use, choose_archive
from inspection.quality.archiving import move_old_pictures
from twin.accounts.audit import COMMAND_LINE
from twin.layout.installation import claim_media
from vision.errors import InputError
from workshop_twin.command import DatabaseCommand

TELL_EVERY = 10_000


class Command(DatabaseCommand):
    help = "Move old inspection pictures to the archive now. DIR and --days are kept, and the twin then goes on hourly."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, nargs="?", metavar="DIR", help="default: the folder chosen before")
        parser.add_argument("--days", type=int, metavar="N", help=f"move those older than this; {USUAL_DAYS} at first")

    def handle(self, *args: Any, folder: Path | None, days: int | None, **options: Any) -> None:
        claim_media()
        archive = archive_in_use()
        if not (name := str(folder.absolute()) if folder else archive and archive.folder):
            raise InputError("No archive is in use. Name its folder.")
        if archive is None or folder or days is not None:
            usual = (archive and archive.after_days) or USUAL_DAYS
            archive = choose_archive(name, usual if days is None else days, COMMAND_LINE)
        moved = 0
        for count in move_old_pictures(archive, timezone.now()):
            moved += count
            if moved % TELL_EVERY < count:
                self.stdout.write(f"{moved:,} so far…")
        self.stdout.write(f"Files moved to {archive.root}: {moved:,}")
