"""A rig, a plan and a scan as the panel and the API show them. Millimetres are the machine's unless said otherwise."""

from collections.abc import Sequence
from typing import Literal

from django.db.models import Count, OuterRef, Subquery
from django.urls import reverse
from django.utils.translation import gettext
from pydantic import BaseModel

from inspection.quality.classes import title_of
from inspection.quality.defects import defects_of
from inspection.quality.scans import Tile
from inspection.rig.checks import fault_error, fresh_statuses
from inspection.rig.models import Control, Rig, Scan, Status
from inspection.rig.paths import Layout, Position

Box = tuple[float, float, float, float]


class ScanPath(BaseModel):
    layout: Layout
    stops: list[Position]
    coverage: float
    travel_s: float


class ScanProgress(BaseModel):
    id: int
    part: str
    state: Literal["running", "held", "finished", "stopped"]
    problem: str
    done: int
    total: int
    recorded: bool


class RigState(BaseModel):
    id: int
    name: str
    connected: bool
    homed: bool
    moving: bool
    position: Position | None
    problem: str
    operator: str | None
    scan: ScanProgress | None  # the newest


class ScanPicture(BaseModel):
    """In the plate's millimetres."""

    number: int
    url: str
    centre: Position
    verdict: str
    boxes: list[Box]


class PlateDefect(BaseModel):
    """In the plate's millimetres."""

    label: str
    name: str
    centre: Position
    size: Position


class ScanOutcome(BaseModel):
    record: int
    url: str
    verdict: str
    verdict_name: str
    route: str
    route_name: str
    defects: list[PlateDefect]


class ScanDetail(ScanProgress):
    path: ScanPath
    pictures: list[ScanPicture]
    outcome: ScanOutcome | None


def path_of(layout: Layout) -> ScanPath:
    return ScanPath(layout=layout, stops=layout.stops, coverage=layout.coverage, travel_s=layout.travel_s)


def state_of(rig: Rig) -> RigState:
    return states_of([rig])[0]


def states_of(rigs: Sequence[Rig]) -> list[RigState]:
    controls = {control.rig_id: control for control in Control.objects.filter(rig__in=rigs)}
    newest = Scan.objects.filter(rig=OuterRef("pk")).values("pk")[:1]
    ids = Rig.objects.filter(pk__in=[rig.pk for rig in rigs]).values_list(Subquery(newest))
    counted = Scan.objects.filter(pk__in=ids).defer("geometry").annotate(done=Count("stops"))
    scans = {scan.rig_id: _progress(scan, scan.done) for scan in counted}
    statuses = fresh_statuses(rigs)  # last, as the driver writes a status before it says that a motion is over
    return [_state(rig, controls.get(rig.pk), scans.get(rig.pk), statuses.get(rig.pk)) for rig in rigs]


def _state(rig: Rig, control: Control | None, scan: ScanProgress | None, status: Status | None) -> RigState:
    live = status if status and status.connected else None
    problem = status.problem_text if status else ""
    return RigState(
        id=rig.pk,
        name=rig.name,
        connected=live is not None,
        homed=bool(live and live.homed),
        moving=bool(live and (live.moving or (control and control.order))),
        position=(live.x, live.y) if live else None,
        problem=fault_error(live.fault).render(gettext) if live and live.fault else problem,
        operator=control.operator if control and control.left_s > 0 else None,
        scan=scan,
    )


def detail_of(scan: Scan, after: int = 0) -> ScanDetail:
    place, pictures = [scan.rig.workshop.slug, scan.rig_id, scan.pk], []
    for stop in scan.stops.filter(number__gt=after):
        tile = Tile.model_validate(stop.tile)
        left, top, right, bottom = tile.span_mm
        pictures.append(
            ScanPicture(
                number=stop.number,
                url=reverse("api-scan-picture", args=[*place, stop.number]),
                centre=((left + right) / 2, (top + bottom) / (-2 if tile.flip_y else 2)),
                verdict=tile.result.verdict,
                boxes=[defect[:4] for defect in tile.defects_mm],
            )
        )
    progress = _progress(scan, scan.stops.count())
    return ScanDetail(**dict(progress), path=path_of(scan.layout), pictures=pictures, outcome=_outcome(scan))


def _progress(scan: Scan, done: int) -> ScanProgress:
    fields = {name: getattr(scan, name) for name in ("id", "part", "state", "total", "recorded")}
    return ScanProgress(**fields, problem=scan.problem_text, done=done)


def _outcome(scan: Scan) -> ScanOutcome | None:
    if (record := scan.record) is None:
        return None
    return ScanOutcome(
        record=record.pk,
        url=reverse("quality_record", args=[scan.rig.workshop.slug, record.pk]),
        verdict=record.verdict,
        verdict_name=record.get_verdict_display(),
        route=record.route,
        route_name=record.get_route_display(),
        defects=[
            PlateDefect(label=defect.label, name=title_of(defect.label), centre=defect.centre_mm, size=defect.size_mm)
            for defect in defects_of(record)
            if defect.centre_mm and defect.size_mm
        ],
    )
