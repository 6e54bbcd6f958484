"""What has to hold before a rig may move."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from inspection.quality.models import Station
from inspection.quality.stations import station_of
from inspection.rig.models import Rig, Status
from inspection.rig.paths import Layout
from twin.plan.cameras import Camera
from vision.errors import InputError

STALE_AFTER = timedelta(seconds=4)


def fresh_statuses(rigs: Sequence[Rig]) -> dict[int, Status]:
    """By rig's id. A rig has none while nothing is driving it as it is now set up."""
    changed, oldest = {rig.pk: rig.changed for rig in rigs}, timezone.now() - STALE_AFTER
    statuses = Status.objects.filter(rig__in=changed, seen__gt=oldest)
    return {status.rig_id: status for status in statuses if status.seen > changed[status.rig_id]}


def ready_status(rig: Rig, *, homed: bool = True) -> Status:
    status = fresh_statuses([rig]).get(rig.pk)
    if status is None or not status.connected:
        raise InputError("The rig is not connected.")
    if status.fault:
        raise fault_error(status.fault)
    if homed and not status.homed:
        raise InputError("Home the rig first.")
    if status.moving:
        raise InputError("The rig is still moving.")
    return status


def fault_error(code: int) -> InputError:
    return InputError("The machine reports fault %(code)s. Clear it at the machine.", code=code)


def camera_of(rig: Rig) -> tuple[Station, Camera]:
    station = station_of(rig.workshop, rig.station)
    if (camera := rig.workshop.plan.camera(station.camera)) is None:
        raise InputError("The inspection station “%(station)s” has no camera.", station=station.name)
    return station, camera


def check_layout(rig: Rig, layout: Layout) -> None:
    if layout.feed > rig.max_feed:
        raise InputError("The feed is above this rig's highest, %(limit)s mm/min.", limit=rig.max_feed)
    for number, stop in enumerate(layout.stops, 1):
        for axis, value, (least, most) in zip("XY", stop, rig.limits, strict=True):
            if not least <= value <= most:
                raise InputError(
                    "Stop %(stop)s has %(axis)s = %(value)s mm, outside the soft limits of %(least)s to %(most)s mm.",
                    stop=number,
                    axis=axis,
                    value=f"{value:g}",
                    least=f"{least:g}",
                    most=f"{most:g}",
                )


def check_runnable(rig: Rig, layout: Layout) -> None:
    if not layout.stops:
        raise InputError("This plan has no positions yet. Teach some first.")
    check_layout(rig, layout)
