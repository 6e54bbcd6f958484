"""Deviations in words, and the alarms that they raise."""

from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from twin.alarms.models import STEP_KINDS, Alarm, Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.workstations.models import Bench, Cycle, Deviation
from twin.workstations.work import Deviated

FAULTS = {
    "skipped": (Kind.STEP_SKIPPED, gettext_noop("“%(step)s” was skipped.")),
    "few": (Kind.STEP_SKIPPED, gettext_noop("“%(step)s” was done only %(value)s of %(limit)s times.")),
    "short": (Kind.STEP_SKIPPED, gettext_noop("“%(step)s” took only %(value)s s; it needs at least %(limit)s s.")),
    "order": (Kind.STEP_ORDER, gettext_noop("“%(step)s” was done out of order.")),
    "extra": (Kind.STEP_ORDER, gettext_noop("“%(step)s” was done more than %(limit)s times.")),
    "overlong": (Kind.STEP_OVERLONG, gettext_noop("“%(step)s” took longer than %(limit)s s.")),
    "pause": (
        Kind.STEP_OVERLONG,
        gettext_noop("“%(step)s” began after a pause of %(value)s s; %(limit)s s is allowed."),
    ),
    "forbidden": (Kind.STEP_FORBIDDEN, gettext_noop("“%(step)s” is forbidden here.")),
}


def sentence(deviation: Deviation) -> str:
    numbers = {name: f"{round(getattr(deviation, name) or 0, 1):g}" for name in ("value", "limit")}
    return gettext(FAULTS[deviation.fault][1]) % {"step": deviation.action, **numbers}


def kind_of(deviation: Deviation) -> Kind:
    return FAULTS[deviation.fault][0]


def deviation_of(bench: Bench, cycle: Cycle | None, found: Deviated) -> Deviation:
    facts = {name: getattr(found, name) for name in ("fault", "action", "place", "time", "value", "limit")}
    return Deviation(bench=bench, cycle=cycle, **facts)


def note_deviation(bench: Bench, cycle: Cycle | None, found: Deviated) -> None:
    workshop, plan = bench.workshop, bench.workshop.plan
    if found.amends and cycle:
        cycle.deviations.filter(place=found.place, fault__in=["skipped", "few"]).delete()
        close_alarms(workshop, Kind.STEP_SKIPPED, bench.slug, about=found.action)
    (deviation := deviation_of(bench, cycle, found)).save()
    station, camera = plan.workstation(bench.slug), plan.camera(bench.camera)
    open_alarm(
        workshop,
        kind_of(deviation),
        bench.slug,
        bench.name,
        lambda: sentence(deviation),
        about=found.action,
        link=reverse("cycle" if cycle else "workstation", args=[workshop.slug, cycle.pk if cycle else bench.slug]),
        xy=station.position if station else None,
        recording=bool(camera and camera.recording),
        cameras=[camera.slug] if camera else [],
    )


def close_attended_alarms() -> None:
    """A deviation is over as soon as it is found, so its alarm need not wait for a good cycle once acknowledged."""
    for alarm in Alarm.objects.filter(kind__in=STEP_KINDS, closed=None).select_related("workshop"):
        if alarm.acknowledged or alarm.workshop.plan.workstation(alarm.subject) is None:
            close_alarms(alarm.workshop, Kind(alarm.kind), alarm.subject, about=alarm.about)
