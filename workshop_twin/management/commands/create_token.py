from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from twin.accounts.audit import COMMAND_LINE
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.layout.edges import assign_cameras, find_camera
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a new API token. It cannot be shown again; revoke it on the Tokens page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--name", help="what the Tokens page and the audit log call it")
        parser.add_argument(
            "--camera",
            action="append",
            default=[],
            metavar="WORKSHOP/CAMERA",
            help="a camera for this edge to watch; may be repeated",
        )

    def handle(self, *args: Any, role: str, name: str | None, camera: list[str], **options: Any) -> None:
        with transaction.atomic():
            token, secret = create_token((name or f"{role} token")[:100], Role(role), COMMAND_LINE)
            if camera:
                assign_cameras(token, {find_camera(each) for each in camera}, COMMAND_LINE)
        self.stdout.write(secret)
