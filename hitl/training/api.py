"""The API for training runs and drift."""

import time

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.training import booking, drift, preferences, serializers
from hitl.training.models import MonthScore, Run
from hitl.training.periods import next_period
from hitl.training.trainers import rules_of, trainers
from twin.accounts.api import RoleView
from twin.accounts.roles import Needed, Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.registry.api import SlotSerializer, kept_by
from twin.registry.kinds import KEEPERS, find_slot, require_keeper
from twin.registry.models import Slot
from twin.registry.versions import versions_of
from twin.validation import validated
from vision.errors import InputError

A_RUN = serializers.TrainingCurveSerializer


def run_or_404(workshop: str, pk: int) -> Run:
    return get_object_or_404(Run.objects.select_related("workshop", "version"), workshop__slug=workshop, pk=pk)


@extend_schema(tags=["training"])
class TrainingView(RoleView):
    read_role = Role.VIEWER
    write_role: Needed = KEEPERS
    max_body_mb = 1


class RunList(TrainingView, ListAPIView[Run]):
    """Training runs, newest first."""

    serializer_class = serializers.TrainingRunSerializer
    filterset_fields = ("task", "subject", "state")

    def get_queryset(self) -> QuerySet[Run]:
        runs = Run.objects.select_related("version").defer("losses", "notes", "version__report").order_by("-pk")
        return runs.filter(workshop=workshop_or_404(self.kwargs["workshop"])) if self.kwargs else runs.none()

    @extend_schema(request=serializers.BookingSerializer, responses={201: A_RUN})
    def post(self, request: Request, workshop: str) -> Response:
        """Book a run. If one for the same model is booked and has not begun, this joins it."""
        site, given = workshop_or_404(workshop), validated(serializers.BookingSerializer, request)
        slot = find_slot(site, given.pop("task"), given.pop("subject"))
        require_keeper(request.user, slot.task)
        return Response(A_RUN(booking.book(slot, request.user, **given)).data, 201)


class RunDetail(TrainingView):
    write_role = None

    @extend_schema(responses=A_RUN)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        """A run's progress, with its loss by step."""
        return Response(A_RUN(run_or_404(workshop, pk)).data)


class StartRun(TrainingView):
    @extend_schema(request=None, responses=A_RUN)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Start a booked run now, whatever the calendar says."""
        require_keeper(request.user, (run := run_or_404(workshop, pk)).task)
        booking.start_now(run, request.user)
        return Response(A_RUN(run).data)


class CancelRun(TrainingView):
    @extend_schema(request=None, responses=A_RUN)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        require_keeper(request.user, (run := run_or_404(workshop, pk)).task)
        booking.cancel(run, request.user)
        return Response(A_RUN(run).data)


class Trial(TrainingView):
    @extend_schema(request=None, responses={201: A_RUN})
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Score a version beside the live one on the data kept apart, without training or deploying."""
        return Response(A_RUN(booking.book_trial(kept_by(request.user, workshop, pk), request.user)).data, 201)


class Schedule(TrainingView):
    write_role = Role.SAFETY

    @extend_schema(responses=serializers.TrainingScheduleSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        """The named window, if there is one, and the next period in which booked runs may train."""
        return self._answer(workshop_or_404(workshop))

    @extend_schema(request=serializers.TrainingWindowSerializer, responses=serializers.TrainingScheduleSerializer)
    def put(self, request: Request, workshop: str) -> Response:
        """Train in these hours, in place of the gaps between shifts."""
        site = workshop_or_404(workshop)
        preferences.set_window(site, **validated(serializers.TrainingWindowSerializer, request), actor=request.user)
        return self._answer(site)

    @extend_schema(responses={200: serializers.TrainingScheduleSerializer})
    def delete(self, request: Request, workshop: str) -> Response:
        """Go back to the gaps between shifts."""
        preferences.clear_window(site := workshop_or_404(workshop), request.user)
        return self._answer(site)

    def _answer(self, site: Workshop) -> Response:
        schedule = {"window": preferences.window_of(site), "next_period": next_period(site, time.time())}
        return Response(serializers.TrainingScheduleSerializer(schedule).data)


class StopRules(TrainingView):
    @extend_schema(responses=serializers.StopRulesSerializer)
    def get(self, request: Request, workshop: str, task: str) -> Response:
        """When a task's runs stop."""
        if task not in trainers:
            raise Http404
        return Response(serializers.StopRulesSerializer(rules_of(workshop_or_404(workshop), task)).data)

    @extend_schema(request=serializers.StopRulesSerializer, responses=serializers.StopRulesSerializer)
    def put(self, request: Request, workshop: str, task: str) -> Response:
        if task not in trainers:
            raise Http404
        require_keeper(request.user, task)
        site, given = workshop_or_404(workshop), validated(serializers.StopRulesSerializer, request)
        preferences.set_rules(site, task, request.user, **given)
        return Response(serializers.StopRulesSerializer(given).data)


class Drift(TrainingView):
    @extend_schema(parameters=[SlotSerializer], responses=serializers.DriftSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        """Each version's scores on each month's evaluation set."""
        given = SlotSerializer(data=request.query_params.dict())
        given.is_valid(raise_exception=True)
        return Response(self._state(self._slot(workshop, **given.validated_data)))

    @extend_schema(request=SlotSerializer, responses={202: serializers.DriftSerializer})
    def post(self, request: Request, workshop: str) -> Response:
        """Score now what would be scored in the next non-working period."""
        slot = self._slot(workshop, **validated(SlotSerializer, request))
        require_keeper(request.user, slot.task)
        drift.request_scoring(slot)
        return Response(self._state(slot), 202)

    def _slot(self, workshop: str, task: str, subject: str) -> Slot:
        slot = find_slot(workshop_or_404(workshop), task, subject)
        if task not in drift.drifts:
            raise InputError("This kind of model has no monthly evaluation sets.")
        return slot

    def _state(self, slot: Slot) -> object:
        scores = MonthScore.objects.filter(version__in=versions_of(slot)).select_related("version")
        state = {
            "measure": drift.drifts[slot.task].measure,
            "unscored": len(drift.unscored(slot)),
            "scoring": drift.is_scoring(slot),
            "scores": scores.defer("version__report").order_by("month", "version"),
        }
        return serializers.DriftSerializer(state).data
