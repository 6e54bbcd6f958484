"""Sending pictures."""

from collections.abc import Mapping
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.review.classes import add_class
from inspection.quality import codes, edges, teaching, uploads
from inspection.quality.api import serializers
from inspection.quality.intake import Destination, inspect_file
from inspection.quality.models import Source, Upload
from inspection.quality.products import find_product
from inspection.quality.stations import station_of
from twin.accounts.api import RoleView
from twin.accounts.models import Token
from twin.accounts.roles import Needed, Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.validation import validated
from vision.errors import InputError
from vision.inspection.pictures import check_bytes

RECORD = serializers.RecordSerializer()  # building its fields anew would cost a tenth of each request
MAX_KEY = 180
EARLIEST_YEAR = 2000
KEY = OpenApiParameter("Idempotency-Key", str, "header", description="The same key never makes a second record.")


class QualityView(RoleView):
    read_role = Role.VIEWER
    write_role: Needed = Role.QUALITY


def contents(file: "UploadedFile[Any]") -> bytes:
    check_bytes(file.size or 0, file.name or "")
    return bytes(file.read())


def _destination(workshop: Workshop, fields: Mapping[str, Any]) -> Destination:
    station = station_of(workshop, fields["station"]) if fields["station"] else None
    product = (
        station.product
        if station and fields["product"] in ("", station.product.slug)
        else find_product(workshop, fields["product"])
    )
    return Destination(product, station, codes.checked(fields["batch"]), codes.checked(fields.get("part", "")))


def _key(request: Request) -> str:
    key = request.headers.get("Idempotency-Key", "").strip()
    if len(key) > MAX_KEY or not key.isprintable():
        raise InputError("An idempotency key is plain text of at most %(limit)s characters.", limit=MAX_KEY)
    return key and f"api:{key}"


class Inspections(QualityView):
    write_role = (Role.QUALITY, Role.EDGE)
    parser_classes = (MultiPartParser,)
    max_body_mb = 1024

    @extend_schema(
        request=serializers.PictureSerializer,
        parameters=[KEY],
        responses={201: serializers.RecordSerializer, 200: serializers.RecordSerializer},
    )
    def post(self, request: Request, workshop: str) -> Response:
        """Inspect one picture and store its record. A repeated key gives 200; with another picture, 409."""
        fields = validated(serializers.PictureSerializer, request)
        if fields["time"] and fields["time"].year < EARLIEST_YEAR:
            raise InputError("The picture's time is before %(year)s. Check the sender's clock.", year=EARLIEST_YEAR)
        to, image = _destination(workshop_or_404(workshop), fields), fields["image"]
        from_edge = isinstance(request.user, Token) and request.user.role == Role.EDGE
        if from_edge and to.station and not edges.may_report(request.user, to.station):
            self.permission_denied(request)
        record, new = inspect_file(to.arrival(Source.API, image.name, _key(request), fields["time"]), contents(image))
        return Response(RECORD.to_representation(record), 201 if new else 200)


class Uploads(QualityView):
    parser_classes = (MultiPartParser,)
    max_body_mb = uploads.LIMITS.total_mb

    @extend_schema(
        request=serializers.UploadRequestSerializer,
        parameters=[KEY],
        responses={201: serializers.UploadSerializer, 202: serializers.UploadSerializer},
    )
    def post(self, request: Request, workshop: str) -> Response:
        """Pictures that no line waits for. One is answered at once; a ZIP gives 202 and an id to follow."""
        fields = validated(serializers.UploadRequestSerializer, request)
        to, file = _destination(workshop_or_404(workshop), fields), fields["file"]
        label = fields["example_of"] and add_class(to.product.slot, fields["example_of"], request.user).name
        if file.name.lower().endswith(".zip"):
            upload = uploads.accept_zip(file, file.name, to, request.user, label)
            return Response(serializers.UploadSerializer(upload).data, 202)
        if label:
            teaching.add_example(to.product, label, file.name, contents(file), request.user)
            outcome = uploads.TAUGHT
        else:
            outcome = inspect_file(to.arrival(Source.UPLOAD, file.name, _key(request)), contents(file))[0].verdict
        upload = Upload(name=file.name, total=1, done=1, counts={outcome: 1}, finished=True)
        return Response(serializers.UploadSerializer(upload).data, 201)


class UploadDetail(QualityView):
    @extend_schema(responses=serializers.UploadSerializer)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        """How far a ZIP has got, and which of its files were refused."""
        upload = get_object_or_404(Upload, product__workshop__slug=workshop, pk=pk)
        return Response(serializers.UploadSerializer(upload).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """Stop. The records that it has made stay."""
        uploads.cancel(get_object_or_404(Upload, product__workshop__slug=workshop, pk=pk))
        return Response(status=204)
