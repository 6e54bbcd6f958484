"""Batches, their parts and their certificates."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.quality import certificates
from inspection.quality.api import serializers
from inspection.quality.api.intake import QualityView
from inspection.quality.lists import import_list
from inspection.quality.models import Batch, Part
from twin.layout.plans import workshop_or_404
from twin.validation import validated
from vision.tables import MAX_MB


def batches_of(workshop: str) -> QuerySet[Batch]:
    return Batch.objects.filter(product__workshop__slug=workshop).select_related("product__workshop")


def batch_or_404(workshop: str, pk: int) -> Batch:
    return get_object_or_404(batches_of(workshop), pk=pk)


class BatchList(QualityView, ListAPIView[Batch]):
    """Batches and coils, newest first."""

    queryset = Batch.objects.none()
    serializer_class = serializers.BatchSerializer
    filterset_fields = ("code",)

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        batches = self.filter_queryset(batches_of(workshop_or_404(kwargs["workshop"]).slug))
        page = self.paginate_queryset(batches) or []
        context = {"progress": certificates.progress_of(page)}
        return self.get_paginated_response(self.serializer_class(page, many=True, context=context).data)


class BatchParts(QualityView, ListAPIView[Part]):
    """A batch's parts, each as good as the worst of its pictures."""

    queryset = Part.objects.none()
    serializer_class = serializers.PartSerializer
    filterset_fields = ("standing",)

    def get_queryset(self) -> QuerySet[Part]:
        if not self.kwargs:
            return super().get_queryset()
        return batch_or_404(**self.kwargs).parts.select_related("product").order_by("id")


class BatchImport(QualityView):
    parser_classes = (MultiPartParser,)
    max_body_mb = MAX_MB + 1

    @extend_schema(request=serializers.ListSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, workshop: str) -> Response:
        """Add parts and batches. Answers how many `batches` and `parts` were new, and how many parts `known`."""
        fields = validated(serializers.ListSerializer, request)
        site, file = workshop_or_404(workshop), fields["file"]
        return Response(asdict(import_list(site, file.read(), file.name, fields["product"], request.user)))


class Certificates(QualityView):
    @extend_schema(responses=serializers.CertificateSerializer(many=True))
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        """Every revision, newest first."""
        return Response(serializers.CertificateSerializer(batch_or_404(workshop, pk).certificates, many=True).data)

    @extend_schema(request=None, responses=serializers.CertificateSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Issue one, unless one is in force. Refused while a part is pending or missing."""
        certificate = certificates.issue(batch_or_404(workshop, pk), request.user)
        return Response(serializers.CertificateSerializer(certificate).data)
