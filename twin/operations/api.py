"""A zone's limits, and the operation in progress in it."""

import time
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.operations.edits import set_limits, zone_or_404
from twin.operations.switching import choices, sender_of, switch, withdraw
from twin.plan.limits import MAX_RELAXED_S, Limits, ZoneLimits
from twin.rules.operations import Claim, Reason
from twin.validation import validated
from vision.errors import InputError


class SafetyView(RoleView):
    read_role = Role.VIEWER
    write_role = Role.SAFETY
    max_body_mb = 1


def fields_of(request: Request) -> dict[str, Any]:
    data: object = request.data
    if type(data) is not dict:
        raise InputError("Send a JSON object, with the content type application/json.")
    return data


class InForce(BaseModel):
    """The limits that apply to a zone now, and why."""

    zone: str
    operation: str | None
    reason: Reason
    limits: Limits
    claims: tuple[Claim, ...]


class SwitchSerializer(serializers.Serializer[None]):
    operation = serializers.SlugField(max_length=50, allow_blank=True, allow_null=True, help_text="Null: normal work.")
    lasts_s = serializers.IntegerField(
        min_value=1,
        max_value=MAX_RELAXED_S,
        default=None,
        help_text="A token that has not spoken again by then is stale, and the zone's strictest limits apply.",
    )
    overrides_shift = serializers.BooleanField(default=False)


def _in_force(workshop: Workshop) -> dict[str, dict[str, Any]]:
    return {
        zone: InForce(
            zone=zone, operation=choice.operation, reason=choice.reason, limits=choice.limits, claims=choice.claims
        ).model_dump(mode="json")
        for zone, choice in choices(workshop, workshop.plan, time.time()).items()
    }


class LimitsOfZone(SafetyView):
    @extend_schema(responses=ZoneLimits)
    def get(self, request: Request, workshop: str, zone: str) -> Response:
        """A zone's limits in normal work."""
        found = zone_or_404(workshop_or_404(workshop).plan, zone)
        return Response(found.model_dump(include=set(ZoneLimits.model_fields)))

    @extend_schema(request=ZoneLimits, responses=ZoneLimits)
    def patch(self, request: Request, workshop: str, zone: str) -> Response:
        """Change the limits that are named; null removes one. It applies at once."""
        changed = set_limits(workshop_or_404(workshop), zone, fields_of(request), request.user)
        return Response(changed.model_dump(include=set(ZoneLimits.model_fields)))


class OperationInProgress(SafetyView):
    @extend_schema(responses=InForce)
    def get(self, request: Request, workshop: str, zone: str) -> Response:
        place = workshop_or_404(workshop)
        return Response(_in_force(place)[zone_or_404(place.plan, zone).slug])

    @extend_schema(request=SwitchSerializer, responses=InForce)
    def put(self, request: Request, workshop: str, zone: str) -> Response:
        """Say which operation is in progress. The answer tells what applies, given what other sources say."""
        place, said = workshop_or_404(workshop), validated(SwitchSerializer, request)
        found = zone_or_404(place.plan, zone)
        switch(place, found, said["operation"] or "", request.user, said["lasts_s"], said["overrides_shift"])
        return Response(_in_force(place)[zone])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, zone: str) -> Response:
        """Withdraw what this token last said, without going stale."""
        place = workshop_or_404(workshop)
        withdraw(place, zone_or_404(place.plan, zone), sender_of(request.user), request.user)
        return Response(status=204)
