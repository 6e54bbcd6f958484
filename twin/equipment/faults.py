"""The alarm that a lost link raises."""

from collections.abc import Collection

from django.utils.translation import gettext

from twin.alarms.models import Alarm, Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.layout.models import Workshop
from vision.errors import InputError

ALARM_AFTER_S = 3.0  # a PLC that is back by then has lost nothing but a trigger


def raise_fault(workshop: Workshop, subject: str, name: str, problem: InputError, page: str) -> None:
    def words() -> str:
        return gettext("The link is lost. %(cause)s") % {"cause": problem.render(gettext)}

    open_alarm(workshop, Kind.EQUIPMENT, subject, name, words, link=page)


def close_faults(prefix: str, *, but: Collection[tuple[int, str]]) -> None:
    """Close those whose subjects start so, save for these pairs of workshop and subject."""
    still_open = Alarm.objects.filter(kind=Kind.EQUIPMENT, closed=None, subject__startswith=prefix)
    for alarm in still_open.select_related("workshop"):
        if (alarm.workshop_id, alarm.subject) not in but:
            close_alarms(alarm.workshop, Kind.EQUIPMENT, alarm.subject)
