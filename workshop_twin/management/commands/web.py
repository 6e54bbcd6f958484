import os
import sys
import threading
import webbrowser
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.urls import reverse

from inspection.rig.keeper import set_simulator
from simulator.demo import install_demo
from simulator.rig.controller import simulate_rig
from twin.accounts.audit import COMMAND_LINE
from twin.accounts.models import Token
from twin.accounts.tokens import digest, set_built_in_token
from twin.accounts.users import first_admin_key
from twin.layout.installation import claim_media
from twin.layout.models import Workshop
from twin.layout.transfer import import_file
from twin.live.duty import Duty
from twin.live.hub import hub
from twin.live.presence import present
from vision.home import note_url
from workshop_twin.command import DatabaseCommand, settle_in
from workshop_twin.locks import one_at_a_time
from workshop_twin.ports import EVERYWHERE, free_address, url_of
from workshop_twin.supervisor import exit_within
from workshop_twin.webserver import WebServer

EXIT_WITHIN_S = 2.0


class Command(DatabaseCommand):
    help = "Serve the pages, the API and the sockets. A plant runs several, beside `engine`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000, metavar="P", help="default: 8000")
        parser.add_argument("--workshop", type=Path, metavar="FILE", help="import this file first, if it has changed")
        parser.add_argument("--demo", action="store_true", help="add the simulated workshop")
        parser.add_argument("--engine", action="store_true", help="run an engine too, as without REDIS_URL")
        parser.add_argument("--also", action="append", default=[], help=SUPPRESS)
        parser.add_argument("--open", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, host: str, port: int, workshop: Path | None, demo: bool, **options: Any) -> None:
        address, port = free_address(host, port)
        url = settings.TWIN_URL or url_of(EVERYWHERE.get(address, address), port)
        duty = Duty(hub.publish, _admit_own_edge) if options["engine"] or not settings.REDIS_URL else None
        with one_at_a_time("install"):
            shown = self.install(workshop, demo)
            note_url(settings.TWIN_HOME, url)
            if duty is None:
                _admit_own_edge()
        SessionStore.clear_expired()
        page = reverse("map", args=[shown.slug]) if shown else reverse("home")
        key = first_admin_key()
        connection.close()
        set_simulator(simulate_rig)

        def on_listening(port: int) -> None:
            if duty:
                duty.start()
            link = url + (reverse("welcome", args=[key]) if key else page)
            self.say(f"Workshop Twin is running at {url}/ (Ctrl-C stops it)")
            if key:
                self.say(f"\nThere is no admin yet. Create one with this link, which works once:\n\n  {link}\n")
            if options["open"]:
                threading.Thread(target=_open_browser, args=[link], daemon=True).start()

        server = WebServer(address, port, on_listening, also=options["also"])
        settle_in()
        with present(duty, web=True):
            server.run()
            if duty:
                duty.stop()
        if not server.listened:
            sys.exit(1)
        exit_within(EXIT_WITHIN_S)

    def install(self, workshop: Path | None, demo: bool) -> Workshop | None:
        """The workshop to show first."""
        claim_media()  # before the demo gives an empty database a workshop
        shown = import_file(workshop, COMMAND_LINE, unless_unchanged=True) if workshop else None
        if demo:
            if not any(each.plan.simulated for each in Workshop.objects.all()):
                self.say("Making the demo workshop and a week of its history…")
            simulated = install_demo()
            shown = shown or simulated
        return shown

    def say(self, text: str) -> None:
        self.stdout.write(f"{text}\n")
        self.stdout.flush()


def _admit_own_edge() -> None:
    """It watches the cameras that no token has. Of two `serve`s, only the one with the lease admits its edge."""
    secret = os.environ.get("TWIN_EDGE_TOKEN")
    if secret and not Token.objects.filter(digest=digest(secret), built_in=False).exists():
        set_built_in_token(secret)


def _open_browser(link: str) -> None:
    """With no desktop, Python would fall back on a text browser, which takes over the terminal."""
    if sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")):
        webbrowser.open(link)
