import gc
import os
import sys
import threading
import webbrowser
from argparse import ArgumentParser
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
from twin.accounts.tokens import set_built_in_token
from twin.accounts.users import first_admin_key
from twin.layout.installation import claim_media
from twin.layout.models import Workshop
from twin.layout.transfer import import_file
from twin.live.hub import hub
from twin.live.runner import Runner
from vision.home import note_url
from workshop_twin.command import DatabaseCommand
from workshop_twin.webserver import WebServer

COLLECT_AFTER_OBJECTS = 5000


class Command(DatabaseCommand):
    help = "The process that `serve` runs for the pages, the API and the engine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", required=True)
        parser.add_argument("--port", type=int, required=True)
        parser.add_argument("--engine", action="store_true")
        parser.add_argument("--also", action="append", default=[], metavar="ENDPOINT")
        parser.add_argument("--workshop", type=Path)
        parser.add_argument("--demo", action="store_true")
        parser.add_argument("--open", action="store_true")

    def handle(self, *args: Any, host: str, port: int, workshop: Path | None, demo: bool, **options: Any) -> None:
        claim_media()  # before the demo gives an empty database a workshop
        shown = import_file(workshop, COMMAND_LINE, unless_unchanged=True) if workshop else None
        if demo:
            if not any(each.plan.simulated for each in Workshop.objects.all()):
                self.say("Making the demo workshop and a week of its history…")
            simulated = install_demo()
            shown = shown or simulated
        if secret := os.environ.get("TWIN_EDGE_TOKEN"):
            set_built_in_token(secret)
        SessionStore.clear_expired()
        note_url(settings.TWIN_HOME, settings.TWIN_URL)
        page = reverse("map", args=[shown.slug]) if shown else reverse("home")
        key = first_admin_key()
        connection.close()
        set_simulator(simulate_rig)
        runner = Runner(hub.publish)

        def on_listening(port: int) -> None:
            runner.start()
            link = settings.TWIN_URL + (reverse("welcome", args=[key]) if key else page)
            self.say(f"Workshop Twin is running at {settings.TWIN_URL}/ (Ctrl-C stops it)")
            if key:
                self.say(f"\nThere is no admin yet. Create one with this link, which works once:\n\n  {link}\n")
            if options["open"]:
                threading.Thread(target=_open_browser, args=[link], daemon=True).start()

        server = WebServer(host, port, on_listening, also=options["also"])
        gc.freeze()  # spares each full collection a walk through all the libraries, which would stall a tick
        gc.set_threshold(COLLECT_AFTER_OBJECTS)
        server.run()
        runner.stop()
        if not server.listened:
            sys.exit(1)

    def say(self, text: str) -> None:
        self.stdout.write(f"{text}\n")
        self.stdout.flush()


def _open_browser(link: str) -> None:
    """With no desktop, Python would fall back on a text browser, which takes over the terminal."""
    if sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")):
        webbrowser.open(link)
