"""A workstation at this moment, for the page that shows it live."""

from django.utils.translation import gettext, gettext_noop
from pydantic import BaseModel

from twin.cameras.health import problem_text
from twin.snapshots import StationSnapshot
from twin.workstations.models import Bench
from twin.workstations.reports import SILENT_S
from twin.workstations.status import UNKNOWN, statuses
from twin.workstations.work import Standing, StepRecord, step_records
from vision.actions.views import ADVICE
from vision.edge.workstation_protocol import Box, Joint, Report, View

WATCHED_FOR_S = 5.0
BLIND = {
    "dark": gettext_noop("The picture is too dark."),
    "blocked": gettext_noop("Something covers the view. Clear it, or clean the lens."),
    "frozen": gettext_noop("The picture has stopped changing. Restart the camera, and switch on its clock overlay."),
    "moved": gettext_noop("The camera has been moved."),
    "overloaded": gettext_noop("The computer that watches this workstation cannot keep up."),
    "no-model": gettext_noop("A model could not be loaded."),
}


class Present(BaseModel):
    time: float
    status: StationSnapshot
    problem: str = ""  # why nothing is seen
    view: View | None = None
    advice: str = ""  # on the view
    joints: list[Joint] = []
    gestures: list[Box] = []
    confidence: float | None = None
    part: str
    cycle: int | None
    steps: list[StepRecord]


def present(bench: Bench, now: float) -> Present:
    standing, cycle = Standing.model_validate(bench.standing), bench.cycles.filter(end=None).first()
    report = Report.model_validate(bench.report) if bench.report and abs(now - bench.heard) <= SILENT_S else None
    shown = Present(
        time=now,
        status=statuses(bench.workshop, now).get(bench.slug, UNKNOWN),
        problem=_problem(bench, report),
        part=cycle.part if cycle else bench.part,
        cycle=cycle.pk if cycle else None,
        steps=step_records(bench.procedure, standing.work, doing=bool(report and standing.doing)),
    )
    if report and report.status == "ok":
        shown.joints, shown.gestures, shown.confidence = report.joints, report.gestures, report.confidence
        shown.view, shown.advice = report.view, ADVICE[report.view].render(gettext) if report.view in ADVICE else ""
    return shown


def watch(bench: Bench, now: float) -> None:
    """Have the edge report every frame for a while."""
    if bench.watched_until < now + WATCHED_FOR_S / 2:
        Bench.objects.filter(pk=bench.pk).update(watched_until=now + WATCHED_FOR_S)


def _problem(bench: Bench, report: Report | None) -> str:
    if bench.workshop.plan.camera(bench.camera) is None:
        return gettext("This workstation has no camera.")
    if report is None:
        return gettext("No word from the computer that watches this workstation.")
    if report.problem:
        return problem_text(report.problem.model_dump())
    if report.status == "ok":
        return ""
    return (
        gettext(BLIND[report.status])
        if report.status in BLIND
        else gettext("No pictures arrive. The twin keeps trying.")
    )
