"""Workshops, and their plans and files."""

from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.assets import CONTENT_TYPES, asset_path
from twin.layout.models import Workshop
from twin.layout.plans import delete_workshop, version_at, workshop_or_404
from twin.layout.transfer import export_text, import_upload
from twin.plan.files import MAX_FILE_MB
from twin.plan.workshop import Plan
from twin.tracking.outlines import camera_views
from twin.validation import validated
from vision.errors import InputError

LATEST_TIME = 1e11


class WorkshopSerializer(serializers.ModelSerializer[Workshop]):
    class Meta:
        model = Workshop
        fields = ["slug", "name", "time_zone", "version"]


class ImportedSerializer(WorkshopSerializer):
    warnings = serializers.ListField(child=serializers.CharField())

    class Meta(WorkshopSerializer.Meta):
        fields = [*WorkshopSerializer.Meta.fields, "warnings"]


class Workshops(RoleView):
    read_role, write_role = Role.VIEWER, Role.SAFETY
    max_body_mb = MAX_FILE_MB

    @extend_schema(operation_id="workshops_list", responses=WorkshopSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every workshop."""
        return Response(WorkshopSerializer(Workshop.objects.all(), many=True).data)

    @extend_schema(request=Plan, responses={201: ImportedSerializer})
    def post(self, request: Request) -> Response:
        """Add a workshop from its file. A source that is a path is left out, with a warning."""
        return Response(_imported(request, None), status=201)


class OneWorkshop(RoleView):
    read_role, write_role = Role.VIEWER, Role.ADMIN

    @extend_schema(responses=WorkshopSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        """One workshop. Its `version` grows with every change to its plan."""
        return Response(WorkshopSerializer(workshop_or_404(workshop)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str) -> Response:
        """Remove the workshop with its history and alarms."""
        delete_workshop(workshop_or_404(workshop), request.user)
        return Response(status=204)


@extend_schema(tags=["workshops"])
class WorkshopFile(RoleView):
    read_role = write_role = Role.SAFETY
    max_body_mb = MAX_FILE_MB

    @extend_schema(responses=Plan)
    def get(self, request: Request, workshop: str) -> HttpResponse:
        """The workshop file, without cameras' passwords."""
        headers = {"Content-Disposition": content_disposition_header(True, f"{workshop}.json")}
        return HttpResponse(export_text(workshop_or_404(workshop)), "application/json", headers=headers)

    @extend_schema(request=Plan, responses=ImportedSerializer)
    def put(self, request: Request, workshop: str) -> Response:
        """Replace the plan by a workshop file. A camera whose source is left out or unchanged keeps its password."""
        return Response(_imported(request, workshop_or_404(workshop)))


def _imported(request: Request, replacing: Workshop | None) -> dict[str, Any]:
    warnings: list[InputError] = []
    data = request.read(MAX_FILE_MB * 2**20 + 1)
    workshop = import_upload(data, request.user, replacing=replacing, warn=warnings.append)
    return {**WorkshopSerializer(workshop).data, "warnings": [warning.render(gettext) for warning in warnings]}


class PlanDocument(BaseModel):
    version: int
    valid_from: float
    valid_until: float | None
    plan: Plan
    views: dict[str, dict[str, Any]]


class MomentSerializer(serializers.Serializer[Any]):
    at = serializers.FloatField(required=False, help_text="A Unix time; by default, now.")

    def validate_at(self, at: float) -> float:
        if not 0 <= at <= LATEST_TIME:
            raise serializers.ValidationError(gettext("Give a Unix time in seconds."))
        return at


class PlanAtTime(RoleView):
    read_role = Role.VIEWER

    @extend_schema(tags=["workshops"], parameters=[MomentSerializer], responses=PlanDocument)
    def get(self, request: Request, workshop: str) -> Response:
        """The plan as it is or was, with the position of each camera and the outline of what it sees."""
        moment = validated(MomentSerializer, request)
        version = version_at(workshop_or_404(workshop), moment.get("at", LATEST_TIME))
        return Response(
            {
                "version": version.number,
                "valid_from": version.valid_from.timestamp(),
                "valid_until": version.valid_until and version.valid_until.timestamp(),
                "plan": version.plan.model_dump(mode="json"),
                "views": camera_views(version.plan),
            }
        )


class Asset(RoleView):
    read_role = Role.VIEWER

    @extend_schema(tags=["workshops"], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, workshop: str, name: str) -> FileResponse:
        """The backdrop picture or hall model that a plan names."""
        path = asset_path(workshop_or_404(workshop).slug, name)
        if path is None:
            raise Http404
        headers = {"Cache-Control": "private, max-age=31536000, immutable"}
        return FileResponse(path.open("rb"), content_type=CONTENT_TYPES[path.suffix], headers=headers)
