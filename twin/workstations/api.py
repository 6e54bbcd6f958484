"""The API for workstations."""

import time
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, RootModel
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Needed, Role
from twin.cameras.serializers import Number
from twin.layout.edges import cameras_open_to
from twin.layout.plans import workshop_or_404
from twin.live.api import SENT_AT, header_time
from twin.live.cameras import sender_clock
from twin.snapshots import StationSnapshot
from twin.validation import parsed, validated
from twin.workstations import jobs
from twin.workstations.benches import ENGINEERS, SetUp, bench_or_404, set_procedure, set_up, work_stations
from twin.workstations.figures import Figures, Timeline, figures, timeline
from twin.workstations.models import Bench
from twin.workstations.parts import set_part
from twin.workstations.present import Present, present, watch
from twin.workstations.procedures import Procedure
from twin.workstations.reports import take_report
from twin.workstations.status import statuses
from twin.workstations.upkeep import DAY_S, TIMELINE_DAYS
from vision.edge.workstation_protocol import Answer, Report


class ListedWorkstation(BaseModel):
    slug: str
    name: str
    camera: str
    status: StationSnapshot | None


class ListedWorkstations(RootModel[list[ListedWorkstation]]):
    pass


class PresentPart(BaseModel):
    part: str = Field(description="Blank withdraws it.")


class Period(serializers.Serializer[Any]):
    seconds = Number(min_value=1, max_value=TIMELINE_DAYS * DAY_S, default=3600, help_text="The period's length.")
    end = Number(min_value=0, max_value=1e11, required=False, help_text="Unix time; by default now.")

    @classmethod
    def of(cls, request: Request) -> tuple[float, float]:
        period = validated(cls, request)
        end = period.get("end", time.time())
        return end - period["seconds"], end


@extend_schema(tags=["workstations"])
class BenchView(RoleView):
    read_role: Needed = Role.VIEWER
    write_role: Needed = ENGINEERS
    max_body_mb: float | None = 1

    @property
    def bench(self) -> Bench:
        return bench_or_404(workshop_or_404(self.kwargs["workshop"]), self.kwargs["station"])


class EdgeView(BenchView):
    read_role = None
    write_role = Role.EDGE

    @property
    def bench(self) -> Bench:
        bench = super().bench
        if bench.camera not in cameras_open_to(self.request.user, bench.workshop):
            raise PermissionDenied
        return bench

    def clock_offset_s(self, bench: Bench, now: float) -> float:
        sent_at = header_time(self.request, "X-Sent-At")
        return 0.0 if sent_at is None else sender_clock(bench.workshop.slug, bench.camera).offset_s(sent_at, now)


class Workstations(BenchView):
    write_role = None

    @extend_schema(operation_id="workstations_list", responses=ListedWorkstations)
    def get(self, request: Request, workshop: str) -> Response:
        """The plan's workstations. One that is not watched has no status."""
        stored = workshop_or_404(workshop)
        cameras, shown = dict(stored.benches.values_list("slug", "camera")), statuses(stored, time.time())
        listed = [
            ListedWorkstation(
                slug=one.slug, name=one.name, camera=cameras.get(one.slug, ""), status=shown.get(one.slug)
            )
            for one in work_stations(stored)
        ]
        return Response(ListedWorkstations(listed).model_dump())


class OneWorkstation(BenchView):
    @extend_schema(responses=SetUp)
    def get(self, request: Request, **where: str) -> Response:
        """How it is set up."""
        return Response(SetUp.model_validate(self.bench).model_dump())

    @extend_schema(request=SetUp, responses=SetUp)
    def put(self, request: Request, **where: str) -> Response:
        """With another camera or region, the cycle in progress ends as not fully seen."""
        return Response(SetUp.model_validate(set_up(self.bench, parsed(SetUp, request), request.user)).model_dump())


class ItsProcedure(BenchView):
    @extend_schema(responses=Procedure)
    def get(self, request: Request, **where: str) -> Response:
        """Its steps and forbidden actions."""
        return Response(self.bench.procedure.model_dump())

    @extend_schema(request=Procedure, responses=Procedure)
    def put(self, request: Request, **where: str) -> Response:
        """It applies at once. The cycle in progress ends as not fully seen."""
        return Response(set_procedure(self.bench, parsed(Procedure, request), request.user).procedure.model_dump())


class ItsPart(BenchView):
    read_role = None

    @extend_schema(request=PresentPart, responses={204: None})
    def put(self, request: Request, **where: str) -> Response:
        """Name the part on the bench: for the cycle in progress if that has none, and otherwise for the next."""
        bench = self.bench
        set_part(bench.workshop, bench.slug, parsed(PresentPart, request).part)
        return Response(status=204)


class ItsPresent(BenchView):
    write_role = None

    @extend_schema(responses=Present)
    def get(self, request: Request, **where: str) -> Response:
        """The joints, the action and the cycle now. While this is asked for, the edge reports every frame."""
        watch(bench := self.bench, now := time.time())
        return Response(present(bench, now).model_dump())


class ItsTimeline(BenchView):
    write_role = None

    @extend_schema(parameters=[Period], responses=Timeline)
    def get(self, request: Request, **where: str) -> Response:
        """Its actions and gestures, and when it was seen; of a long period, the last 5,000 of each."""
        return Response(timeline(self.bench, *Period.of(request)).model_dump())


class ItsFigures(BenchView):
    write_role = None

    @extend_schema(parameters=[Period], responses=Figures)
    def get(self, request: Request, **where: str) -> Response:
        """Utilisation, cycle times and deviations."""
        return Response(figures(self.bench, *Period.of(request)).model_dump())


class Reports(EdgeView):
    @extend_schema(parameters=[SENT_AT], request=Report, responses=Answer)
    def post(self, request: Request, **where: str) -> Response:
        """What the edge sees at the workstation. Send one a second: after 3 s of silence it is unknown."""
        now, bench, report = time.time(), self.bench, parsed(Report, request)
        take_report(bench, report, now, self.clock_offset_s(bench, now))
        record = next(filter(None, (source(bench, report) for source in jobs.recordings)), None)
        return Response(Answer(watched=bench.watched_until > now, record=record).model_dump())
