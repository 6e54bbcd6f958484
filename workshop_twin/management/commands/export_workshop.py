import io
import sys
from argparse import ArgumentParser
from typing import Any

from twin.layout.models import Workshop
from twin.layout.transfer import export_text
from vision.errors import InputError
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Print a workshop's file: its floor plan, cameras without their passwords, limits and shifts. "
        "Stations' set-up, procedures, PLC links, rigs, models and records are not in it; `backup` copies everything."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        workshop = Workshop.objects.filter(slug=slug).first()
        if workshop is None:
            known = ", ".join(Workshop.objects.values_list("slug", flat=True)) or "none"
            raise InputError("There is no workshop “%(slug)s”. There are: %(known)s.", slug=slug, known=known)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the console's code page
        self.stdout.write(export_text(workshop))
