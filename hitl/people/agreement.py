"""How well each camera's detector agrees with the teacher, and the alarm for one that misses people."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Q, Sum
from django.urls import reverse
from django.utils.translation import gettext as _

from hitl.people.models import SpotCheck, slot_of
from twin.alarms.models import Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.registry.versions import live_version

REMEMBERED = 20  # frames with people, and as many without, for each camera
LEAST_PEOPLE, LEAST_FRAMES = 10, 3
ALARM_BELOW, CLEAR_FROM = 0.7, 0.8


@dataclass(frozen=True)
class Agreement:
    frames: int = 0
    people: int = 0  # by the teacher
    found: int = 0  # of those, by the detector
    extra: int = 0
    enough: bool = False  # to judge by
    checked: datetime | None = None

    @property
    def recall(self) -> float | None:
        return self.found / self.people if self.people else None

    @property
    def precision(self) -> float | None:
        return self.found / (self.found + self.extra) if self.found + self.extra else None

    @property
    def misses_people(self) -> bool:
        return self.enough and self.found < ALARM_BELOW * self.people

    @property
    def sound(self) -> bool:
        return self.enough and self.found >= CLEAR_FROM * self.people


def agreements(workshop: Workshop) -> dict[str, Agreement]:
    """By camera, for the live version alone."""
    checks = workshop.spot_checks.filter(version=live_version(slot_of(workshop))).order_by().values_list("camera")
    sums = Count("pk"), Sum("people"), Sum("found"), Sum("extra"), Max("taken")
    rows = checks.annotate(*sums).annotate(peopled=Count("pk", filter=Q(people__gt=0)))
    return {
        camera: Agreement(frames, people, found, extra, people >= LEAST_PEOPLE and peopled >= LEAST_FRAMES, checked)
        for camera, frames, people, found, extra, checked, peopled in rows
    }


def add_check(check: SpotCheck, camera: Camera) -> None:
    """Empty frames are kept apart, so that a night of them does not push out the day's evidence."""
    workshop = check.workshop
    SpotCheck.objects.bulk_create([check], ignore_conflicts=True)
    own = workshop.spot_checks.filter(camera=camera.slug)
    alike = own.filter(people__gt=0) if check.people else own.filter(people=0)
    own.filter(pk__in=list(alike.values_list("pk", flat=True)[REMEMBERED:])).delete()

    agreement = agreements(workshop).get(camera.slug, Agreement())
    if agreement.sound:
        close_alarms(workshop, Kind.MISSES_PEOPLE, camera.slug)
    elif agreement.misses_people:
        counts = {"found": agreement.found, "people": agreement.people}
        open_alarm(
            workshop,
            Kind.MISSES_PEOPLE,
            camera.slug,
            camera.name,
            lambda: (
                _("It found %(found)s of the %(people)s people whom the teacher found. Its counts are too low.")
                % counts
            ),
            link=reverse("camera", args=[workshop.slug, camera.slug]),
            recording=camera.recording,
        )
