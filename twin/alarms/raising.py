"""Alarms that other apps open and close, from any process. The desk shows and escalates them like its own."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from twin.alarms.lifecycle import announce, shelved_causes
from twin.alarms.models import RAISED_KINDS, Alarm, Kind
from twin.alarms.notices import notify
from twin.layout.models import Workshop
from twin.outbox.models import Topic


@transaction.atomic
def open_alarm(
    workshop: Workshop,
    kind: Kind,
    subject: str,
    name: str,
    detail: Callable[[], str],
    *,
    about: str = "",
    link: str = "",
    xy: tuple[float, float] | None = None,
    cameras: Iterable[str] = (),
    recording: bool = False,
) -> Alarm:
    """One alarm is open for each kind, subject and ``about``: opening it again only renews its words.

    ``detail`` says what is wrong, and is called once in each language. ``link`` is the path of a page with more.
    A picture from each of ``cameras`` is kept as evidence.
    """
    if kind not in RAISED_KINDS:
        raise ValueError(f"Alarms of the kind {kind} are the engine's")
    now, (x, y) = timezone.now(), xy or (None, None)
    words = {"name": name[:250], "detail": _in_each_language(detail), "link": link, "x": x, "y": y}
    origin = {"recording": recording, "simulated": workshop.plan.simulated}
    alarm, created = workshop.alarms.update_or_create(
        kind=kind,
        subject=subject,
        about=about,
        closed=None,
        defaults=words,
        create_defaults=words | origin | {"opened": now, "cameras": list(cameras)},
    )
    if created:
        announce(alarm, shelved_causes(workshop, now), now)
        alarm.save()
    return alarm


def close_alarms(
    workshop: Workshop, kinds: Kind | Iterable[Kind], subject: str | None = None, *, about: str | None = None
) -> int:
    """Close those that are open, and say how many. None stands for every subject, or every ``about``."""
    chosen = {field: value for field, value in (("subject", subject), ("about", about)) if value is not None}
    wanted = set(RAISED_KINDS).intersection([kinds] if isinstance(kinds, Kind) else kinds)
    still_open = workshop.alarms.filter(kind__in=wanted, closed=None, **chosen)
    if not still_open.exists():  # the usual case takes no lock
        return 0
    with transaction.atomic():
        alarms = list(still_open.select_for_update())
        for alarm in alarms:
            alarm.closed = max(timezone.now(), alarm.opened)
            alarm.save(update_fields=["closed"])
            if alarm.announced:
                notify(Topic.ALARM_CLOSED, alarm)
    return len(alarms)


def _in_each_language(words: Callable[[], str]) -> dict[str, str]:
    said = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            said[language] = str(words())
    return said
