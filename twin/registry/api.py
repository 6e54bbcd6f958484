"""The registry's API."""

from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import Field, RootModel, ValidationError
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.models import Token
from twin.accounts.roles import Needed, Role
from twin.layout.plans import workshop_or_404
from twin.observations import describe_invalid
from twin.registry import store, transfer, versions
from twin.registry.failures import note_failures
from twin.registry.kinds import KEEPERS, find_slot, kinds, require_keeper
from twin.registry.models import Task, Version
from twin.validation import validated
from vision.edge.jobs import ModelFailure
from vision.errors import InputError

A_ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}


class SlotSerializer(serializers.Serializer[Any]):
    task = serializers.ChoiceField(Task.choices, default=Task.PEOPLE)
    subject = serializers.CharField(default="", allow_blank=True, help_text="A product's or a workstation's slug.")


class ModelUploadSerializer(SlotSerializer):
    file = serializers.FileField(help_text="A ZIP of a model folder, or a YOLO-format ONNX person detector.")
    note = serializers.CharField(default="", allow_blank=True, max_length=250)


class WithdrawalSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=500)


class ModelVersionSerializer(serializers.ModelSerializer[Version]):
    reason = serializers.CharField(source="reason_text", help_text="Why it was accepted or refused.")

    class Meta:
        model = Version
        fields: tuple[str, ...] = (
            *("id", "task", "subject", "number", "checksum", "size_bytes", "has_files", "origin", "note"),
            *("created", "created_by", "data", "settings", "scores", "accepted", "reason", "rival", "rival_scores"),
            *("live", "deployed", "replaced", "withdrawn", "withdrawn_reason"),
        )


class ModelReportSerializer(ModelVersionSerializer):
    class Meta:
        model = Version
        fields = (*ModelVersionSerializer.Meta.fields, "report")


def version_or_404(workshop: str, pk: int) -> Version:
    return get_object_or_404(Version.objects.select_related("workshop"), workshop__slug=workshop, pk=pk)


def kept_by(caller: object, workshop: str, pk: int) -> Version:
    version = version_or_404(workshop, pk)
    require_keeper(caller, version.task)
    return version


@extend_schema(tags=["models"])
class ModelView(RoleView):
    read_role: Needed = Role.VIEWER
    write_role: Needed = KEEPERS
    max_body_mb: float = 1


class ModelList(ModelView, ListAPIView[Version]):
    """The versions of every model, newest first."""

    max_body_mb = transfer.LARGEST_MB + 1
    parser_classes = [MultiPartParser]
    serializer_class = ModelVersionSerializer
    filterset_fields = ("task", "subject", "live")

    def get_queryset(self) -> QuerySet[Version]:
        if not self.kwargs:  # the schema is being made
            return Version.objects.none()
        workshop = workshop_or_404(self.kwargs["workshop"])
        for task in kinds:
            versions.live_versions(workshop, Task(task))  # a shipped model gets its row when it is first asked for
        return Version.objects.filter(workshop=workshop).defer("report").order_by("-pk")

    @extend_schema(request=ModelUploadSerializer, responses={201: ModelReportSerializer})
    def post(self, request: Request, workshop: str) -> Response:
        """Import a model. It does not go live until it is deployed."""
        site, given = workshop_or_404(workshop), validated(ModelUploadSerializer, request)
        slot = find_slot(site, given["task"], given["subject"])
        require_keeper(request.user, slot.task)
        version = transfer.import_model(slot, given["file"].file, given["file"].name, request.user, given["note"])
        return Response(ModelReportSerializer(version).data, 201)


class ModelDetail(ModelView):
    write_role = None

    @extend_schema(responses=ModelReportSerializer)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        return Response(ModelReportSerializer(version_or_404(workshop, pk)).data)


class Deploy(ModelView):
    @extend_schema(request=None, responses=ModelVersionSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Put this version in service, whatever its verdict. Edges swap to it within seconds."""
        versions.deploy(version := kept_by(request.user, workshop, pk), request.user)
        return Response(ModelVersionSerializer(version).data)


class RollBack(ModelView):
    @extend_schema(request=None, responses=ModelVersionSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Go back from this version, which must be live, to the one before it. That one is the answer."""
        version = kept_by(request.user, workshop, pk)
        return Response(ModelVersionSerializer(versions.roll_back(version.slot, request.user, away_from=version)).data)


class Withdraw(ModelView):
    @extend_schema(request=WithdrawalSerializer, responses=ModelVersionSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Bar this version for good. If it is live, the one before it takes over."""
        version = kept_by(request.user, workshop, pk)
        versions.withdraw(version, validated(WithdrawalSerializer, request)["reason"], request.user)
        return Response(ModelVersionSerializer(version).data)


class ModelFile(ModelView):
    read_role, write_role = KEEPERS, None

    @extend_schema(responses=A_ZIP)
    def get(self, request: Request, workshop: str, pk: int) -> FileResponse:
        """The model folder, for `--model` or another twin."""
        return transfer.download(kept_by(request.user, workshop, pk), request.user)


class EdgeModel(RoleView):
    read_role = Role.EDGE

    @extend_schema(responses=A_ZIP)
    def get(self, request: Request, checksum: str) -> FileResponse:
        """The model folder that has this checksum."""
        if (folder := store.find_folder(checksum)) is None:
            raise Http404
        return transfer.zip_response(folder, f"{checksum}.zip")


class ModelFailures(RootModel[Annotated[list[ModelFailure], Field(max_length=500)]]):
    pass


class EdgeFailures(RoleView):
    write_role = Role.EDGE
    max_body_mb = 1

    @extend_schema(request=ModelFailures, responses={204: None})
    def put(self, request: Request) -> Response:
        """All the models that this edge was given and cannot load. The model pages show them for two minutes."""
        try:
            failures = ModelFailures.model_validate_json(request.body).root
        except ValidationError as error:
            raise InputError("%(cause)s", cause=describe_invalid(error)) from error
        if isinstance(request.user, Token):
            note_failures(request.user, failures)
        return Response(status=204)
