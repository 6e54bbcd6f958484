"""The API for walk tests. Each call about a zone answers with how that zone now stands."""

import time
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.validation import validated
from twin.walktests import conduct
from twin.walktests.basis import Setup, current_setup
from twin.walktests.models import Pose
from twin.walktests.reports import Verification, ZoneVerification, zone_verification
from twin.walktests.verification import standings

ANSWER = {200: ZoneVerification}


class Verifications(RootModel[dict[str, Verification]]):
    pass


class NewStep(serializers.Serializer[Any]):
    pose = serializers.ChoiceField(Pose.choices)


class Signature(serializers.Serializer[Any]):
    note = serializers.CharField(
        max_length=2000, allow_blank=True, default="", help_text="Needed if there are concerns."
    )


@extend_schema(tags=["walk tests"])
class WalkTestView(RoleView):
    read_role, write_role = Role.VIEWER, Role.SAFETY
    max_body_mb = 1


class Standings(WalkTestView):
    @extend_schema(responses=Verifications)
    def get(self, request: Request, workshop: str) -> Response:
        """Whether each zone is verified, and why not."""
        zones = standings(workshop_or_404(workshop))
        return Response({slug: {"verified": each.verified, "reason": each.reason} for slug, each in zones.items()})


class ZoneTest(WalkTestView):
    @extend_schema(responses=ANSWER)
    def get(self, request: Request, workshop: str, zone: str) -> Response:
        """The test in progress, or else the newest signed one: where the person was seen and lost."""
        return _answer(*_find(workshop, zone), zone)

    @extend_schema(responses=ANSWER)
    def delete(self, request: Request, workshop: str, zone: str) -> Response:
        """Throw away the test in progress."""
        stored, setup = _find(workshop, zone)
        conduct.discard_test(stored, zone)
        return _answer(stored, setup, zone)


class Steps(WalkTestView):
    @extend_schema(request=NewStep, responses=ANSWER)
    def post(self, request: Request, workshop: str, zone: str) -> Response:
        """Begin a step, and a test if none is in progress. A walk lasts until it is stopped, a pose 15 s."""
        stored, setup = _find(workshop, zone)
        conduct.begin_step(stored, setup, zone, Pose(validated(NewStep, request)["pose"]), time.time())
        return _answer(stored, setup, zone)


class Stop(WalkTestView):
    @extend_schema(request=None, responses=ANSWER)
    def post(self, request: Request, workshop: str, zone: str) -> Response:
        """End the step in progress."""
        stored, setup = _find(workshop, zone)
        conduct.end_step(stored, zone, time.time())
        return _answer(stored, setup, zone)


class SignOff(WalkTestView):
    @extend_schema(request=Signature, responses=ANSWER)
    def post(self, request: Request, workshop: str, zone: str) -> Response:
        """Sign the test off, which verifies the zone."""
        stored, setup = _find(workshop, zone)
        conduct.sign_off(stored, setup, zone, validated(Signature, request)["note"], request.user, time.time())
        return _answer(stored, setup, zone)

    @extend_schema(responses=ANSWER)
    def delete(self, request: Request, workshop: str, zone: str) -> Response:
        """Withdraw the sign-off."""
        stored, setup = _find(workshop, zone)
        conduct.withdraw_sign_off(stored, setup, zone, request.user)
        return _answer(stored, setup, zone)


def _find(workshop: str, zone: str) -> tuple[Workshop, Setup]:
    stored = workshop_or_404(workshop)
    if stored.plan.zone(zone) is None:
        raise Http404
    return stored, current_setup(stored)


def _answer(workshop: Workshop, setup: Setup, zone: str) -> Response:
    return Response(zone_verification(workshop, setup, zone, time.time()).model_dump())
