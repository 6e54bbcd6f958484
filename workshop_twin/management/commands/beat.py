from typing import Any

from django.conf import settings

from vision.home import make_home
from workshop_twin.celery import app
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Have the workers look for due and abandoned jobs every few seconds. `serve` runs it."

    def handle(self, *args: Any, **options: Any) -> None:
        make_home(settings.TWIN_HOME)
        app.Beat(scheduler="celery.beat:Scheduler", quiet=True).run()  # this scheduler keeps no file
