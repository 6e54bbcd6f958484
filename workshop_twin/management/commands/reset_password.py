from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from twin.accounts.audit import COMMAND_LINE
from twin.accounts.models import User
from twin.accounts.users import password_key
from vision.errors import InputError
from vision.home import noted_url
from workshop_twin.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a link that sets a user's password. It works once, within a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="USER")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=name).first()
        if user is None:
            known = ", ".join(User.objects.order_by("role", "username").values_list("username", flat=True)[:20])
            raise InputError("There is no user “%(name)s”. There are: %(known)s.", name=name, known=known or "none")
        path = reverse("set_password", args=password_key(user, COMMAND_LINE))
        self.stdout.write((settings.TWIN_URL or noted_url(settings.TWIN_HOME)) + path)
