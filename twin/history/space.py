"""The alarm that a filling disk raises, while there is still room to store and send it."""

import shutil
import socket
import threading
from pathlib import Path

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.translation import gettext

from twin.alarms.models import Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.history.retention import GB, database_free_bytes, retention
from twin.layout.models import Workshop

EVERY_S = 5.0
RELEASE = 1.2  # times the reserve: a disk that hovers about it is one alarm
SUBJECT = "disk"


def free_bytes() -> int:
    """On the fullest of the disks that hold TWIN_HOME, its media and an SQLite database."""
    folders = [folder for folder in map(Path, (settings.TWIN_HOME, settings.MEDIA_ROOT)) if folder.is_dir()]
    disks = [*(shutil.disk_usage(folder).free for folder in folders), database_free_bytes()]
    return min(free for free in disks if free is not None)


def judge_space(free: int) -> None:
    reserve = retention().min_free_gb * GB

    def words() -> str:
        return gettext("Less than %(size)s is free. On a full disk, no alarm or record can be stored or sent.") % {
            "size": filesizeformat(int(reserve))
        }

    for workshop in Workshop.objects.all():
        if free >= RELEASE * reserve:
            close_alarms(workshop, Kind.STORAGE)
        elif free < reserve and not workshop.alarms.filter(kind=Kind.STORAGE, closed=None).exists():
            page = reverse("storage", args=[workshop.slug])
            open_alarm(workshop, Kind.STORAGE, SUBJECT, socket.gethostname(), words, link=page)


def keep_watching_space(stop: threading.Event) -> None:
    while not stop.wait(EVERY_S):
        judge_space(free_bytes())
