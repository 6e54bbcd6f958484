"""The alarm that a lost link raises."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext

from twin.alarms.models import Alarm, Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.equipment.persistent import Persistent
from twin.layout.models import Workshop
from vision.errors import InputError

ALARM_AFTER_S = 3.0


class Watched(NamedTuple):
    link: Persistent
    workshop: Workshop
    number: int
    name: str
    page: str


class Faults:
    """Looks after the equipment alarms whose subjects start with a prefix."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._told: dict[tuple[int, str], str] = {}

    def follow(self, links: Iterable[Watched]) -> None:
        """An alarm from before a restart stays open until its link has connected, or is gone."""
        down = {}
        for watched in links:
            since, problem = watched.link.down_since, watched.link.problem
            key = watched.workshop.pk, f"{self._prefix}{watched.number}"
            if since is not None:
                down[key] = str(problem) if problem and time.monotonic() - since >= ALARM_AFTER_S else ""
                if problem and down[key] not in ("", self._told.get(key)):
                    _open(watched, key[1], problem)
        self._told = down
        still_open = Alarm.objects.filter(kind=Kind.EQUIPMENT, closed=None, subject__startswith=self._prefix)
        for alarm in still_open.select_related("workshop"):
            if (alarm.workshop_id, alarm.subject) not in down:
                close_alarms(alarm.workshop, Kind.EQUIPMENT, alarm.subject)


def _open(watched: Watched, subject: str, problem: InputError) -> None:
    def words() -> str:
        return gettext("The link is lost. %(cause)s") % {"cause": problem.render(gettext)}

    open_alarm(watched.workshop, Kind.EQUIPMENT, subject, watched.name, words, link=watched.page)
