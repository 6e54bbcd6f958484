"""What happens to an alarm with no one's doing: it is stored, announced, escalated and closed."""

from datetime import UTC, datetime, timedelta

from django.db import transaction

from twin.alarms.episodes import Episode
from twin.alarms.models import Alarm
from twin.alarms.notices import notify
from twin.layout.models import Workshop
from twin.outbox.models import Topic
from twin.plan.limits import AlarmPolicy

AS_THEY_ARE = ("kind", "subject", "name", "operation", "limit", "peak", "x", "y", "recording", "simulated")


def episode_of(alarm: Alarm) -> Episode:
    fields = {name: getattr(alarm, name) for name in AS_THEY_ARE}
    return Episode(key=alarm.key, opened=alarm.opened.timestamp(), faults=tuple(alarm.faults), **fields)


@transaction.atomic
def store(workshop: Workshop, episode: Episode, now: datetime) -> Alarm:
    """Bring an episode's row up to date. Doing so twice changes nothing and tells no one twice."""
    alarm = workshop.alarms.select_for_update().filter(key=episode.key).first()
    alarm = alarm or Alarm(workshop=workshop, key=episode.key, opened=datetime.fromtimestamp(episode.opened, UTC))
    if alarm.closed:
        return alarm
    for name in AS_THEY_ARE:
        setattr(alarm, name, getattr(episode, name))
    alarm.faults = list(episode.faults)
    if alarm.pk is None:
        alarm.save()
        announce(alarm, shelved_causes(workshop, now), now)
    if episode.closed is not None:
        alarm.closed = max(datetime.fromtimestamp(episode.closed, UTC), alarm.opened)
        if alarm.announced:
            notify(Topic.ALARM_CLOSED, alarm)
    alarm.save()
    return alarm


def shelved_causes(workshop: Workshop, now: datetime) -> set[str]:
    shelves = workshop.shelves.filter(until__gt=now).values_list("causes", flat=True)
    return {cause for causes in shelves for cause in causes}


def review(workshop: Workshop, policy: AlarmPolicy, now: datetime) -> list[Alarm]:
    """The open alarms, after following the shelves and escalating those that have waited too long."""
    alarms = list(workshop.alarms.filter(closed=None))
    causes = shelved_causes(workshop, now) if alarms else set()
    for alarm in alarms:
        if alarm.shelved != causes.issuperset(alarm.causes) or _overdue(alarm, policy, now):
            with transaction.atomic():
                # Someone may have acknowledged or shelved it since it was read.
                alarm.refresh_from_db(from_queryset=Alarm.objects.select_for_update())
                announce(alarm, shelved_causes(workshop, now), now)
                if _overdue(alarm, policy, now):
                    alarm.escalated = now
                    notify(Topic.ALARM_ESCALATED, alarm)
                alarm.save()
    return alarms


def announce(alarm: Alarm, shelved: set[str], now: datetime) -> None:
    alarm.shelved = shelved.issuperset(alarm.causes)
    if not alarm.shelved and alarm.announced is None:
        alarm.announced = now
        notify(Topic.ALARM_OPENED, alarm)


def _overdue(alarm: Alarm, policy: AlarmPolicy, now: datetime) -> bool:
    if alarm.acknowledged or alarm.escalated or alarm.shelved or alarm.closed or alarm.announced is None:
        return False
    return now - alarm.announced >= timedelta(seconds=policy.escalate_after_s)
