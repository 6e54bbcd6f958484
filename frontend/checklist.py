"""The steps from an empty workshop to working alarms, each judged from how things stand now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from twin.drawings.blank import is_blank
from twin.layout.models import Workshop
from twin.live.snapshots import current_snapshot
from twin.outbox.messages import calls_for_help, receivers_of
from twin.plan.limits import Limits, Zone
from twin.tracking.coverage import Coverage
from twin.walktests.verification import standings


class Task(NamedTuple):
    """One thing that keeps a step from being done, and the page on which to mend it."""

    subject: str
    text: str
    url: str


@dataclass(frozen=True)
class Step:
    title: str
    purpose: str
    action: str
    url: str
    summary: str  # of what is there; empty when nothing is
    tasks: Sequence[Task] = ()

    @property
    def done(self) -> bool:
        return bool(self.summary) and not self.tasks


class Checklist:
    def __init__(self, workshop: Workshop) -> None:
        self.workshop, self.plan = workshop, workshop.plan
        self._makers = {
            "floor": self._floor,
            "cameras": self._cameras,
            "calibration": self._calibration,
            "zones": self._zones,
            "coverage": self._coverage,
            "walks": self._walks,
            "notifications": self._told,
        }

    def steps(self) -> list[Step]:
        return [make() for make in self._makers.values()]

    def step_after(self, name: str) -> Step | None:
        """The first later step that is not done, once this one has been begun."""
        steps = (make() for _name, make in dropwhile(lambda maker: maker[0] != name, self._makers.items()))
        own = next(steps, None)
        return next((step for step in steps if not step.done), None) if own and own.summary else None

    def _url(self, name: str, *args: str) -> str:
        return reverse(name, args=[self.workshop.slug, *args])

    def _floor(self) -> Step:
        width, depth = (round(max(values) - min(values), 1) for values in zip(*self.plan.floor, strict=True))
        size = _("The floor is %(width)s × %(depth)s m.") % {"width": f"{width:g}", "depth": f"{depth:g}"}
        return Step(
            _("Floor plan"),
            _("Bring a DXF, a PDF or a picture, or draw it. Add the walls and machines that can hide people."),
            _("Open the plan"),
            self._url("editor"),
            "" if is_blank(self.plan) else size,
        )

    def _cameras(self) -> Step:
        cameras, health = self.plan.cameras, current_snapshot(self.workshop)["cameras"]
        tasks = [
            Task(camera.name, _("It is not giving a usable picture."), self._url("camera", camera.slug))
            for camera in cameras
            if health.get(camera.slug, {"status": "offline"})["status"] not in ("ok", "uncalibrated")
        ]
        count = ngettext("%(count)s camera.", "%(count)s cameras.", len(cameras)) % {"count": len(cameras)}
        return Step(
            _("Cameras"),
            _("Add each camera by its address. To try things out, a video file will do."),
            _("Open the cameras") if cameras else _("Add a camera"),
            self._url("cameras" if cameras else "add_camera"),
            count if cameras else "",
            tasks,
        )

    def _calibration(self) -> Step:
        missing, rough = _("Not calibrated, so it counts no one."), _("Only estimated, so distances may be far off.")
        tasks = [
            Task(camera.name, rough if camera.estimated else missing, self._url("calibrate", camera.slug))
            for camera in self.plan.cameras
            if camera.needs_calibration or camera.estimated
        ]
        return Step(
            _("Calibration"),
            _("Click the same spots in a camera's picture and on the plan, so that people can be placed on the floor."),
            _("Calibrate") if tasks else _("Open the cameras"),
            tasks[0].url if tasks else self._url("cameras"),
            _("Every camera is calibrated.") if any(camera.counts_people for camera in self.plan.cameras) else "",
            tasks,
        )

    def _zones(self) -> Step:
        zones = self.plan.zones
        tasks = [
            Task(zone.name, _("It has no limit, so it cannot alarm."), self._url("zone_limits", zone.slug))
            for zone in zones
            if not _has_limit(zone)
        ]
        count = ngettext("%(count)s zone with limits.", "%(count)s zones with limits.", len(zones))
        return Step(
            _("Zones and limits"),
            _("Draw the areas to watch, and say how many people each may hold."),
            _("Open the limits") if zones else _("Draw a zone"),
            self._url("limits") if zones else self._url("editor") + "#zone",
            count % {"count": len(zones)} if zones else "",
            tasks,
        )

    def _coverage(self) -> Step:
        coverage, url = Coverage(self.plan), self._url("coverage")
        cameras = frozenset(camera.slug for camera in self.plan.cameras if camera.model())
        shares = {zone: coverage.zone_share(zone.slug, cameras) for zone in self.plan.zones if cameras}
        tasks = [
            Task(zone.name, _("The cameras see only %(share)s%% of it.") % {"share": int(share * 100)}, url)
            for zone, share in shares.items()
            if share < self.plan.covered_share
        ]
        return Step(
            _("Coverage"),
            _("Check that the cameras see all of each zone. One with blind spots is never shown as safe."),
            _("See the coverage"),
            url,
            _("The cameras see enough of every zone.") if shares else "",
            tasks,
        )

    def _walks(self) -> Step:
        zones = self.plan.zones if any(camera.model() for camera in self.plan.cameras) else ()
        standing = standings(self.workshop) if zones else {}
        tasks = [
            Task(zone.name, standing[zone.slug].reason, self._url("walk_test", zone.slug))
            for zone in zones
            if not standing[zone.slug].verified
        ]
        return Step(
            _("Walk test"),
            _("Someone walks, crouches and lies in each zone while you watch. Until then it is marked unverified."),
            _("Start a walk test") if tasks else _("See the walk tests"),
            tasks[0].url if tasks else self._url("coverage"),
            _("Every zone is signed off.") if zones else "",
            tasks,
        )

    def _told(self) -> Step:
        receivers, url = (
            [each for each in receivers_of(self.workshop) if calls_for_help(each.topics)],
            reverse("receivers"),
        )
        tasks = [
            Task(receiver.name, receiver.problem_text or _("No message has reached it yet. Send a test."), url)
            for receiver in receivers
            if receiver.problem or not receiver.last_reached
        ]
        names = _("Alarms go to %(names)s.") % {"names": ", ".join(receiver.name for receiver in receivers)}
        return Step(
            _("Notifications"),
            _("Say who is told of an alarm when no one is looking at the map, and send them a test."),
            _("Open the notifications") if receivers else _("Add a receiver"),
            url,
            names if receivers else "",
            tasks,
        )


def _has_limit(zone: Zone) -> bool:
    rules = set(Limits.model_fields) - {"warn_people"}
    return any(limits.model_dump(include=rules, exclude_defaults=True) for limits in (zone, *zone.operations))
