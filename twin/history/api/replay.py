"""Replay and muster."""

import time

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.history.api.queries import FramesQuery, PeriodQuery
from twin.history.frames import read_frames
from twin.history.muster import Muster, muster_now
from twin.history.periods import checked_period
from twin.history.timeline import MOST_DAYS, Timeline, timeline
from twin.layout.plans import workshop_or_404
from twin.validation import validated


class Frames(BaseModel):
    now: float
    frames: list[dict[str, object]]


class TimelineAnswer(RootModel[Timeline]):
    pass


class MusterAnswer(RootModel[Muster]):
    pass


class FramesView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[FramesQuery], responses=Frames)
    def get(self, request: Request, workshop: str) -> Response:
        """The snapshots of `count` past seconds, `step_s` apart. A second that was not recorded is left out."""
        site, query, now = workshop_or_404(workshop), validated(FramesQuery, request), time.time()
        return Response({"now": now, "frames": read_frames(site, int(query["start"]), query["count"], query["step_s"])})


class TimelineView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[PeriodQuery], responses=TimelineAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """Up to a week at a glance: people on site, what can be replayed, alarms and locks."""
        site, query = workshop_or_404(workshop), validated(PeriodQuery, request)
        return Response(timeline(site, checked_period(query["start"], query["end"], most_days=MOST_DAYS)))


class MusterView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(responses=MusterAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """How many are still where. An area that is not in full view is never `clear`, and has its last counts."""
        return Response(muster_now(workshop_or_404(workshop)))
