"""Alarms, their evidence, shelves and the alarm policy."""

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.alarms import actions, serializers
from twin.alarms.export import alarms_csv
from twin.alarms.filters import AlarmFilter
from twin.alarms.models import Alarm, Evidence, Shelf
from twin.layout.plans import workshop_or_404
from twin.operations.api import SafetyView, fields_of
from twin.operations.edits import set_policy
from twin.plan.limits import AlarmPolicy
from twin.validation import validated


def alarm_or_404(workshop: str, pk: int) -> Alarm:
    return get_object_or_404(Alarm.objects.select_related("workshop"), workshop__slug=workshop, pk=pk)


class Alarms(RoleView, GenericAPIView[Alarm]):
    read_role = Role.VIEWER
    queryset = Alarm.objects.none()
    serializer_class = serializers.AlarmSerializer
    filterset_class = AlarmFilter

    def get_queryset(self) -> QuerySet[Alarm]:
        return workshop_or_404(self.kwargs["workshop"]).alarms.all() if self.kwargs else super().get_queryset()


class AlarmList(Alarms, ListAPIView[Alarm]):
    """Alarms, newest first. Days are those of the workshop's time zone, and both are included."""


class AlarmExport(Alarms):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR}, filters=True)
    def get(self, request: Request, workshop: str) -> StreamingHttpResponse:
        """The same alarms as CSV, with times in the workshop's zone."""
        return alarms_csv(workshop_or_404(workshop), self.filter_queryset(self.get_queryset()))


class AlarmDetail(SafetyView):
    @extend_schema(responses=serializers.AlarmDetailSerializer)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        return Response(serializers.AlarmDetailSerializer(alarm_or_404(workshop, pk)).data)


class Acknowledge(SafetyView):
    @extend_schema(request=serializers.NoteSerializer, responses=serializers.AlarmSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Acknowledge an alarm. If someone already has, the note is added to theirs."""
        alarm, given = alarm_or_404(workshop, pk), validated(serializers.NoteSerializer, request)
        actions.acknowledge(alarm, request.user, **given)
        return Response(serializers.AlarmSerializer(alarm).data)


class MarkFalse(SafetyView):
    @extend_schema(request=serializers.VerdictSerializer, responses=serializers.AlarmSerializer)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Mark an alarm as false, or take that back."""
        alarm, given = alarm_or_404(workshop, pk), validated(serializers.VerdictSerializer, request)
        actions.mark_false(alarm, request.user, given["false_alarm"], given["note"])
        return Response(serializers.AlarmSerializer(alarm).data)


class Shelve(SafetyView):
    @extend_schema(request=serializers.ShelveSerializer, responses={201: serializers.ShelfSerializer})
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """For a time, record alarms with this one's cause without showing, sounding or sending them."""
        alarm, given = alarm_or_404(workshop, pk), validated(serializers.ShelveSerializer, request)
        shelf = actions.shelve(alarm, request.user, **given)
        return Response(serializers.ShelfSerializer(shelf).data, 201)


class EvidencePicture(SafetyView):
    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, workshop: str, pk: int, picture: int) -> HttpResponse:
        """A picture taken during the alarm. A wall display's link does not open it."""
        self.refuse_wall_displays(request)
        evidence = get_object_or_404(Evidence, alarm__workshop__slug=workshop, alarm=pk, pk=picture)
        return HttpResponse(bytes(evidence.jpeg), content_type="image/jpeg")


class ShelfList(SafetyView):
    @extend_schema(responses=serializers.ShelfSerializer(many=True))
    def get(self, request: Request, workshop: str) -> Response:
        """The shelves that have not ended."""
        shelves = workshop_or_404(workshop).shelves.filter(until__gt=timezone.now())
        return Response(serializers.ShelfSerializer(shelves, many=True).data)


class ShelfDetail(SafetyView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """End a shelf now."""
        actions.end_shelf(get_object_or_404(Shelf, workshop__slug=workshop, pk=pk), request.user)
        return Response(status=204)


class Policy(SafetyView):
    @extend_schema(responses=AlarmPolicy)
    def get(self, request: Request, workshop: str) -> Response:
        return Response(workshop_or_404(workshop).plan.alarm_policy.model_dump())

    @extend_schema(request=AlarmPolicy, responses=AlarmPolicy)
    def patch(self, request: Request, workshop: str) -> Response:
        plan = set_policy(workshop_or_404(workshop), fields_of(request), request.user)
        return Response(plan.alarm_policy.model_dump())
