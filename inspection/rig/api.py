"""Rigs: their state, the operator's commands, and their scans."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.quality import pictures
from inspection.quality.api.pictures import fetching_picture
from inspection.quality.models.choices import CODE_LENGTH
from inspection.rig.models import Mode, Rig, ScanPlan
from inspection.rig.panel import Panel, halt, take_control
from inspection.rig.paths import FARTHEST_MM
from inspection.rig.states import RigState, ScanDetail, ScanPath, detail_of, path_of, state_of, states_of
from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.validation import validated
from vision.errors import InputError

ACTIONS = ("take", "keep", "release", "home", "jog", "teach", "start", "resume")


def rig_or_404(workshop: str, pk: int) -> Rig:
    return get_object_or_404(workshop_or_404(workshop).rigs, pk=pk)


class RigCommandSerializer(serializers.Serializer[None]):
    command = serializers.ChoiceField(ACTIONS)
    panel = serializers.UUIDField(default=None, allow_null=True, help_text="The key that `take` gave.")
    axis = serializers.ChoiceField(("x", "y"), default="x", help_text="For `jog`.")
    distance_mm = serializers.FloatField(min_value=-FARTHEST_MM, max_value=FARTHEST_MM, default=0)
    plan = serializers.IntegerField(min_value=1, max_value=2**31, default=None, help_text="For `teach` and `start`.")
    run_by = serializers.ChoiceField(Mode.choices, default=Mode.POSITIONS)
    part = serializers.CharField(max_length=CODE_LENGTH, allow_blank=True, default="")


class RigHaltSerializer(serializers.Serializer[None]):
    abort = serializers.BooleanField(default=False, help_text="End the scan, rather than hold it.")


class Rigs(BaseModel):
    rigs: list[RigState]


class PanelState(RigState):
    panel: str | None


class RigView(RoleView):
    read_role = Role.VIEWER
    max_body_mb = 1


class RigListView(RigView):
    @extend_schema(operation_id="workshops_rigs_list", responses=Rigs)
    def get(self, request: Request, workshop: str) -> Response:
        return _answer(Rigs(rigs=states_of(list(workshop_or_404(workshop).rigs.all()))))


class RigStateView(RigView):
    @extend_schema(responses=RigState)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        """Where the rig is, who operates it, and how far its newest scan is."""
        return _answer(state_of(rig_or_404(workshop, pk)))


class PanelView(RigView):
    write_role = Role.QUALITY

    @extend_schema(request=RigCommandSerializer, responses=PanelState)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Operate the rig. `take` gives a key for the rest. After 2 s without one of them, the rig stops."""
        rig, said = rig_or_404(workshop, pk), validated(RigCommandSerializer, request)
        panel = Panel(
            rig, request.user, take_control(rig, request.user) if said["command"] == "take" else said["panel"]
        )
        match said["command"]:
            case "keep":
                panel.keep()
            case "release":
                panel.release()
            case "home":
                panel.home()
            case "jog":
                panel.jog("xy".index(said["axis"]), said["distance_mm"])
            case "teach":
                panel.teach(_plan(rig, said))
            case "start":
                panel.start(_plan(rig, said), Mode(said["run_by"]), said["part"])
            case "resume":
                panel.resume()
        key = None if said["command"] == "release" else str(panel.key)
        return _answer(PanelState(**dict(state_of(rig)), panel=key))


class HaltView(RigView):
    write_role = (Role.QUALITY, Role.SAFETY)

    @extend_schema(request=RigHaltSerializer, responses=RigState)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Stop the rig, whoever has control of it."""
        rig, given = rig_or_404(workshop, pk), validated(RigHaltSerializer, request)
        halt(rig, request.user, abort=given["abort"])
        return _answer(state_of(rig))


class PlanPathView(RigView):
    @extend_schema(responses=ScanPath)
    def get(self, request: Request, workshop: str, pk: int, plan: int) -> Response:
        """A scan plan with its stops, in the order in which they are visited."""
        return _answer(path_of(get_object_or_404(rig_or_404(workshop, pk).plans, pk=plan).layout))


class ScanView(RigView):
    @extend_schema(
        parameters=[OpenApiParameter("after", int, description="Skip this many stops.")], responses=ScanDetail
    )
    def get(self, request: Request, workshop: str, pk: int, scan: int) -> Response:
        """A scan's pictures so far and, once it has ended, its verdict and defects."""
        after = serializers.IntegerField(min_value=0, max_value=2**31).run_validation(request.GET.get("after", "0"))
        return _answer(detail_of(get_object_or_404(rig_or_404(workshop, pk).scans, pk=scan), after))


class ScanPictureView(RigView):
    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, workshop: str, pk: int, scan: int, number: int) -> HttpResponse:
        """A small copy of the picture taken at one stop."""
        stop = get_object_or_404(get_object_or_404(rig_or_404(workshop, pk).scans, pk=scan).stops, number=number)
        with fetching_picture():
            jpeg = pictures.shown(stop.tile["picture"], "thumbnail")
        return HttpResponse(jpeg, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def _plan(rig: Rig, said: dict[str, Any]) -> ScanPlan:
    if (plan := rig.plans.filter(pk=said["plan"]).first()) is None:
        raise InputError("Choose one of this rig's scan plans.")
    return plan


def _answer(shown: BaseModel) -> Response:
    return Response(shown.model_dump(mode="json"))
