"""Confirmed false detections. They are made in the review queue, by marking a detector's box as no person."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.operations.api import SafetyView
from twin.suppressions.actions import end
from twin.suppressions.models import Ending, Suppression


class SuppressionSerializer(serializers.ModelSerializer[Suppression]):
    box = serializers.ListField(child=serializers.FloatField(), help_text="x1, y1, x2, y2 in shares of the picture.")

    class Meta:
        model = Suppression
        fields = (
            *("id", "camera", "camera_name", "box", "x", "y", "confirmed", "confirmed_by"),
            *("pause", "ended", "ending", "ended_by"),
        )


def suppression_or_404(workshop: str, pk: int) -> Suppression:
    return get_object_or_404(Suppression, workshop__slug=workshop, pk=pk)


class SuppressionList(RoleView, ListAPIView[Suppression]):
    """Confirmed false detections, newest first. Those in force have not `ended`; one with a `pause` hides nothing."""

    read_role = Role.VIEWER
    queryset = Suppression.objects.none()
    serializer_class = SuppressionSerializer

    def get_queryset(self) -> QuerySet[Suppression]:
        if not self.kwargs:
            return super().get_queryset()
        return workshop_or_404(self.kwargs["workshop"]).suppressions.defer("patch")


class SuppressionDetail(SafetyView):
    @extend_schema(responses=SuppressionSerializer)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        return Response(SuppressionSerializer(suppression_or_404(workshop, pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """Undo it: whatever is detected there counts again."""
        end(suppression_or_404(workshop, pk), Ending.UNDONE, request.user)
        return Response(status=204)


class SuppressionPicture(SafetyView):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, workshop: str, pk: int) -> HttpResponse:
        """What was confirmed to be no person, until the suppression ends. A wall display's link does not open it."""
        self.refuse_wall_displays(request)
        found = get_object_or_404(Suppression, workshop__slug=workshop, pk=pk, ended=None)
        return HttpResponse(bytes(found.patch), content_type="image/png")
