"""The library: samples, their pictures and classes, and whole sets in and out."""

import mimetypes
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.review import pictures
from hitl.review.api.access import ReviewView, SlotSerializer, reviewable, row_or_404, slot_from
from hitl.review.api.documents import ItemDocument, SampleDocument, item_document, sample_document
from hitl.review.exporting import export_zip
from hitl.review.filters import SampleFilter
from hitl.review.importing import import_zip
from hitl.review.intake import Result, delete_chosen, take_in
from hitl.review.keeping import require_room
from hitl.review.kinds import UPLOADED
from hitl.review.models import Labelled, Sample
from hitl.review.reviewing import reopen
from hitl.review.samples import Capture
from twin.layout.plans import workshop_or_404
from twin.spreadsheets import Stream
from vision.errors import InputError
from vision.labels.writer import FORMATS

MOST_PICTURE_MB = 64
MOST_ZIP_MB = 2048
A_PICTURE = {(200, "image/*"): OpenApiTypes.BINARY}


class SampleUploadSerializer(SlotSerializer):
    picture = serializers.FileField()
    camera = serializers.CharField(default="", allow_blank=True, max_length=100)
    taken = serializers.DateTimeField(default=None, help_text="Now, if it is left out.")


class LabelUploadSerializer(SlotSerializer):
    file = serializers.FileField(help_text="A ZIP.")
    camera = serializers.CharField(default="", allow_blank=True, max_length=100)


class Intake(BaseModel):
    result: Result = Field(description="`unchanged` when the library already had the picture.")
    item: ItemDocument


class LabelImportSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    updated = serializers.IntegerField(help_text="Pictures that were there, and took the new labels.")
    unchanged = serializers.IntegerField()
    kept = serializers.IntegerField(help_text="Pictures whose labels a person had checked, and which keep those.")
    queued = serializers.IntegerField(help_text="Pictures that came with no labels.")
    unlisted = serializers.IntegerField(help_text="Pictures that the labels do not mention, which are left out.")
    left_out = serializers.DictField(child=serializers.IntegerField(), help_text="Boxes of other classes.")
    refused = serializers.ListField(child=serializers.CharField())


class Library(ReviewView, GenericAPIView[Sample]):
    queryset = Sample.objects.none()
    filterset_class = SampleFilter

    def get_queryset(self) -> QuerySet[Sample]:
        if not self.kwargs:
            return super().get_queryset()
        return reviewable(Sample, workshop_or_404(self.kwargs["workshop"]), self.request.user)


class SampleList(Library, ListAPIView[Sample]):
    parser_classes = [MultiPartParser]
    max_body_mb = MOST_PICTURE_MB

    @extend_schema(responses=SampleDocument)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Samples in the tasks of the caller's role, oldest first."""
        samples = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        documents = [sample_document(sample, kwargs["workshop"]).model_dump(mode="json") for sample in samples]
        return self.get_paginated_response(documents)

    @extend_schema(request=SampleUploadSerializer, responses={201: Intake})
    def post(self, request: Request, workshop: str) -> Response:
        """Add a picture to the queue. Submit to the `item` to label it."""
        given = SampleUploadSerializer(data=request.data)
        slot, fields = slot_from(given, workshop, request.user), given.validated_data
        file = fields["picture"]
        require_room(slot.workshop, file.size)
        sample, result = take_in(slot, Capture(file.read(), fields["camera"], fields["taken"], UPLOADED, file.name))
        return Response(
            Intake(result=result, item=item_document(reopen(sample), workshop)).model_dump(mode="json"), 201
        )


class SampleDetail(ReviewView):
    @extend_schema(responses=SampleDocument)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        sample = row_or_404(Sample, workshop, pk, request.user)
        return Response(sample_document(sample, workshop).model_dump(mode="json"))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        sample = row_or_404(Sample, workshop, pk, request.user)
        if not delete_chosen(sample.slot, Sample.objects.filter(pk=pk), request.user):
            raise InputError("This one needs an answer, so it cannot be discarded.")
        return Response(status=204)


class Reopen(ReviewView):
    @extend_schema(request=None, responses=ItemDocument)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """The item to submit to, in order to correct this sample's labels."""
        item = reopen(row_or_404(Sample, workshop, pk, request.user))
        return Response(item_document(item, workshop).model_dump(mode="json"))


class SamplePicture(ReviewView):
    @extend_schema(responses=A_PICTURE)
    def get(self, request: Request, workshop: str, pk: int) -> HttpResponse:
        sample = row_or_404(Sample, workshop, pk, request.user)
        return _picture(sample.path.read_bytes, mimetypes.guess_type(sample.file)[0] or "image/webp")


class Thumbnail(ReviewView):
    @extend_schema(responses=A_PICTURE)
    def get(self, request: Request, workshop: str, pk: int) -> HttpResponse:
        return _picture(lambda: pictures.thumbnail(row_or_404(Sample, workshop, pk, request.user).file))


class NeighbourPicture(ReviewView):
    @extend_schema(responses=A_PICTURE)
    def get(self, request: Request, workshop: str, pk: int, number: int) -> HttpResponse:
        """A frame from just before or after. They are deleted when the sample has been reviewed."""
        return _picture(pictures.neighbour_path(row_or_404(Sample, workshop, pk, request.user).file, number).read_bytes)


class Import(ReviewView):
    parser_classes = [MultiPartParser]
    max_body_mb = MOST_ZIP_MB

    @extend_schema(request=LabelUploadSerializer, responses=LabelImportSerializer)
    def post(self, request: Request, workshop: str) -> Response:
        """Import a ZIP of pictures with COCO, VOC or YOLO labels. Pictures with none go to the queue."""
        given = LabelUploadSerializer(data=request.data)
        slot, fields = slot_from(given, workshop, request.user), given.validated_data
        return Response(asdict(import_zip(slot, fields["file"], fields["file"].name, request.user, fields["camera"])))


class Export(Library):
    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(FORMATS), default="coco")],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
        filters=True,
    )
    def get(self, request: Request, workshop: str) -> StreamingHttpResponse:
        """One task's labelled samples as a ZIP. `task` is needed, and `subject` where the task has several."""
        slot = slot_from(SlotSerializer(data=request.query_params), workshop, request.user)
        form = request.query_params.get("format", "coco").lower()
        if form not in FORMATS:
            raise InputError("The format must be coco, voc or yolo.")
        samples = self.filter_queryset(self.get_queryset()).filter(**slot.fields).exclude(labelled=Labelled.NOT_YET)
        name = "-".join(filter(None, [workshop, slot.task, slot.subject, form]))
        response = Stream(export_zip(slot, samples, form), content_type="application/zip")
        response["Content-Disposition"] = content_disposition_header(True, f"{name}.zip") or "attachment"
        return response


def _picture(read: Callable[[], bytes], content_type: str = "image/jpeg") -> HttpResponse:
    try:
        # Long enough for the canvas to load a picture ahead, and in no cache that others share.
        return HttpResponse(read(), content_type, headers={"Cache-Control": "private, max-age=600"})
    except (OSError, InputError) as error:
        raise Http404 from error
