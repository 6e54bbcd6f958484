"""The API for a workshop's zones."""

from collections.abc import Callable
from typing import Any, TypeAlias

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.plans import edit_plan, workshop_or_404
from twin.plan.files import decode, parse_plan
from twin.plan.limits import Zone
from twin.plan.workshop import Plan
from vision.errors import InputError

Fields: TypeAlias = dict[str, Any]


class ZoneList(RootModel[list[Zone]]):
    pass


class ZoneView(RoleView):
    read_role, write_role = Role.VIEWER, Role.SAFETY
    max_body_mb = 1


class Zones(ZoneView):
    @extend_schema(operation_id="zones_list", responses=ZoneList)
    def get(self, request: Request, workshop: str) -> Response:
        """Every zone with its limits."""
        return Response([zone.model_dump(mode="json") for zone in workshop_or_404(workshop).plan.zones])

    @extend_schema(request=Zone, responses={201: Zone})
    def post(self, request: Request, workshop: str) -> Response:
        """Add a zone."""
        fields = _fields(request)
        plan = _edit(request, workshop, lambda zones: [*zones, fields])
        return Response(plan.zones[-1].model_dump(mode="json"), status=201)


class OneZone(ZoneView):
    @extend_schema(responses=Zone)
    def get(self, request: Request, workshop: str, zone: str) -> Response:
        """One zone with its limits."""
        return Response(_zone(workshop_or_404(workshop).plan, zone))

    @extend_schema(request=Zone, responses=Zone)
    def put(self, request: Request, workshop: str, zone: str) -> Response:
        """Replace the zone. It applies at once."""
        return self._change(request, workshop, zone, lambda old: {"slug": zone})

    @extend_schema(request=OpenApiTypes.OBJECT, responses=Zone)
    def patch(self, request: Request, workshop: str, zone: str) -> Response:
        """Change some fields, as in `{"max_people": 4}`. It applies at once."""
        return self._change(request, workshop, zone, lambda old: old)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, zone: str) -> Response:
        """Remove the zone. Its history and alarms stay."""
        stored = workshop_or_404(workshop)
        _zone(stored.plan, zone)
        edit_plan(stored, lambda plan: plan.model_copy(update={"zones": _others(plan, zone)}), request.user)
        return Response(status=204)

    def _change(self, request: Request, workshop: str, zone: str, kept: Callable[[Fields], Fields]) -> Response:
        fields = _fields(request)
        if fields.get("slug", zone) != zone:
            raise InputError("A zone's short name cannot be changed: its history is kept under it.")
        plan = _edit(request, workshop, lambda zones: [kept(z) | fields if z["slug"] == zone else z for z in zones])
        return Response(_zone(plan, zone))


def _fields(request: Request) -> Fields:
    fields = decode(request.body)
    if not isinstance(fields, dict):
        raise InputError("Expected one zone, as a JSON object.")
    return fields


def _edit(request: Request, workshop: str, change: Callable[[list[Fields]], list[Fields]]) -> Plan:
    def changed(plan: Plan) -> Plan:
        document: Fields = plan.model_dump(exclude={"walls"}) | {"walls": plan.walls}
        return parse_plan(document | {"zones": change(list(document["zones"]))})

    return edit_plan(workshop_or_404(workshop), changed, request.user)


def _others(plan: Plan, slug: str) -> tuple[Zone, ...]:
    return tuple(zone for zone in plan.zones if zone.slug != slug)


def _zone(plan: Plan, slug: str) -> Fields:
    zone = plan.zone(slug)
    if zone is None:
        raise Http404
    return zone.model_dump(mode="json")
