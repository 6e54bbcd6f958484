"""Reading records and figures, and overriding a verdict."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from inspection.quality import figures, pictures
from inspection.quality.api import serializers
from inspection.quality.api.intake import QualityView
from inspection.quality.api.pictures import fetching_picture
from inspection.quality.export import export_records
from inspection.quality.models import Record
from inspection.quality.overrides import override
from inspection.quality.selection import Selection, in_full, page_of
from inspection.quality.shelves import Shelves
from twin.layout.plans import workshop_or_404
from twin.validation import validated

PICTURES = ("original", "heat", *pictures.SIDES_PX)


class PagingSerializer(fields.Serializer[Any]):
    before = fields.IntegerField(default=None, min_value=1, help_text="The id of the last record of the page before.")
    page_size = fields.IntegerField(default=100, min_value=1, max_value=1000)


def filters(names: Iterable[str] = Selection.base_fields) -> list[OpenApiParameter]:
    return [OpenApiParameter(name, str, description=str(Selection.base_fields[name].label)) for name in names]


def record_or_404(workshop: str, pk: int) -> Record:
    return get_object_or_404(in_full(Record.objects.all()), workshop__slug=workshop, pk=pk)


class RecordList(QualityView):
    @extend_schema(
        operation_id="records_list",
        parameters=[*filters(), PagingSerializer],
        responses=serializers.RecordPageSerializer,
    )
    def get(self, request: Request, workshop: str) -> Response:
        """Quality records, newest first. Days are those of the workshop's time zone, and both are included."""
        records, count = Selection(workshop_or_404(workshop), request.query_params).checked().records()
        paging = validated(PagingSerializer, request)
        page, more = page_of(records, paging["before"], paging["page_size"])
        following = replace_query_param(request.build_absolute_uri(), "before", page[-1].pk) if more else None
        return Response(serializers.RecordPageSerializer({"count": count, "next": following, "results": page}).data)


class RecordExport(QualityView):
    @extend_schema(
        parameters=[*filters(), OpenApiParameter("format", str, enum=["csv", "xlsx"])],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, workshop: str) -> HttpResponseBase:
        """The same records as CSV or Excel, with times in the workshop's zone."""
        site = workshop_or_404(workshop)
        records = Selection(site, request.query_params).checked().records()[0]
        return export_records(site, records, request.query_params.get("format") == "xlsx")


class RecordDetail(QualityView):
    @extend_schema(responses=serializers.RecordSerializer)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        return Response(serializers.RecordSerializer(record_or_404(workshop, pk)).data)


class Decisions(QualityView):
    @extend_schema(request=serializers.OverrideSerializer, responses={201: serializers.RecordSerializer})
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Override a verdict. The decision is added to the record; only `corrected` trains the model."""
        override(record_or_404(workshop, pk), request.user, **validated(serializers.OverrideSerializer, request))
        return Response(serializers.RecordSerializer(record_or_404(workshop, pk)).data, 201)


class RecordPicture(QualityView):
    @extend_schema(
        parameters=[OpenApiParameter("kind", str, "path", enum=PICTURES)],
        responses={(200, "image/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, workshop: str, pk: int, kind: str) -> HttpResponseBase:
        """The file as it came, its heat map as a PNG overlay, or a JPEG. 503 while its archive is unreachable."""
        record = get_object_or_404(Record.objects.only("picture", "name"), workshop__slug=workshop, pk=pk)
        if kind not in PICTURES or not record.picture:
            raise Http404
        response: HttpResponseBase
        with fetching_picture():
            if kind == "original":
                name = (PurePosixPath(record.name).stem or str(pk)) + PurePosixPath(record.picture).suffix
                response = FileResponse(Shelves().open(record.picture), as_attachment=True, filename=name)
            elif kind == "heat":
                response = HttpResponse(Shelves().read(pictures.name_of(record.picture, kind)), "image/png")
            else:
                response = HttpResponse(pictures.shown(record.picture, kind), "image/jpeg")
        response["Cache-Control"] = "private, max-age=3600"
        return response


class QualityFigures(QualityView):
    @extend_schema(parameters=filters(figures.FILTERS), responses=figures.Figures)
    def get(self, request: Request, workshop: str) -> Response:
        """Yield, the p-chart and the Pareto: of the last seven days, unless dates are given."""
        period = figures.period_of(workshop_or_404(workshop), request.query_params).checked()
        return Response(figures.figures_of(period).model_dump())
