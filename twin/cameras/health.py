"""Each camera's health in words, with what to do about it."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext, gettext_noop
from pydantic import BaseModel

from twin.cameras.edges import edge_of
from twin.layout.models import CameraLink, Workshop
from twin.live.edges import lacking_an_edge
from twin.live.snapshots import fresh
from twin.snapshots import CameraSnapshot

ADVICE = {
    "unknown": gettext_noop("The twin's engine is not running, so nothing is known about this camera."),
    "offline": gettext_noop("No pictures arrive. The twin keeps trying."),
    "frozen": gettext_noop("The picture has stopped changing. Restart the camera, and switch on its clock overlay."),
    "dark": gettext_noop("The picture is too dark to find people in. Check the lights."),
    "blocked": gettext_noop("Something covers the view. Clear it, or clean the lens."),
    "moved": gettext_noop("The view is not the one that was calibrated. Turn the camera back, or recalibrate it."),
    "lagging": gettext_noop("Pictures arrive too late. Use the sub-stream, or analyse fewer frames a second."),
    "uncalibrated": gettext_noop("It counts no one until it is calibrated."),
    "disagrees": gettext_noop("It places people elsewhere than the other cameras do. Recalibrate it."),
    "slowed": gettext_noop(
        "The computer that watches it is overloaded, so all its cameras are checked less often. "
        "Use their sub-streams, analyse fewer frames a second, or add an edge."
    ),
    "oversized": gettext_noop("So large a picture takes much computing. The camera's sub-stream is usually enough."),
}


class HealthReport(BaseModel):
    status: str = "unknown"
    disagrees: bool = False
    slowed: bool = False
    fps: float = 0.0
    dropped: int = 0
    problem: str = ""  # as its edge tells it
    advice: str = ""
    wants_calibration: bool = False


def health_reports(workshop: Workshop) -> dict[str, HealthReport]:
    newest = fresh(workshop.slug)
    cameras = newest.snapshot["cameras"] if newest else {}
    reports = {
        camera.slug: _report(cameras.get(camera.slug), calibrated=not camera.needs_calibration)
        for camera in workshop.plan.cameras
    }
    if offline := [slug for slug, report in reports.items() if report.status == "offline" and not report.problem]:
        for link in lacking_an_edge(workshop.camera_links.filter(slug__in=offline).select_related("token")):
            reports[link.slug].advice = _edge_advice(link)
    return reports


def _edge_advice(link: CameraLink) -> str:
    if edge := edge_of(link):
        words = gettext("Its edge, “%(edge)s”, is not in touch. Start it, or give the camera to another.")
        return words % {"edge": edge.name}
    return gettext("No edge is watching this camera. Choose one in its settings, or start the server's own.")


def _report(camera: CameraSnapshot | None, *, calibrated: bool) -> HealthReport:
    if camera is None:
        return HealthReport(advice=gettext(ADVICE["unknown"]), wants_calibration=not calibrated)
    topic: str = camera["status"]
    if topic == "ok":
        notes = ("disagrees", "slowed", "oversized") if camera.get("counts_people", True) else ("slowed",)
        topic = next((note for note in notes if camera.get(note)), topic)
    return HealthReport(
        status=camera["status"],
        disagrees=camera["disagrees"],
        slowed=camera.get("slowed", False),
        fps=camera["fps"],
        dropped=camera["dropped"],
        problem=problem_text(camera.get("problem")),
        advice=gettext(ADVICE[topic]) if topic in ADVICE else "",
        wants_calibration=not calibrated or topic in ("moved", "disagrees"),
    )


def problem_text(problem: Mapping[str, Any] | None) -> str:
    """Any detector may send a template, so its fields are filled in by name and never by ``%``."""
    if not problem or not problem["template"]:
        return ""
    text = gettext(problem["template"]).replace("%%", "%")
    return re.sub(r"%\((\w+)\)s", lambda field: str(problem["fields"].get(field[1], "")), text)
