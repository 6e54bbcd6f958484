"""Finding cycles, and their API."""

from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.workstations.deviations import sentence
from twin.workstations.models import Cycle, Deviation, Outcome


def cycles_of(workshop: str) -> QuerySet[Cycle]:
    """Newest first."""
    cycles = Cycle.objects.filter(bench__workshop__slug=workshop).select_related("bench__workshop")
    return cycles.prefetch_related("deviations").order_by("-start")


class CycleFilter(django_filters.FilterSet):  # type: ignore[misc]
    station = django_filters.CharFilter("bench__slug")
    part = django_filters.CharFilter(lookup_expr="icontains", label=_("Part"), widget=forms.SearchInput)
    outcome = django_filters.ChoiceFilter(choices=Outcome.choices, label=_("Outcome"), empty_label=_("Any"))
    since = django_filters.NumberFilter("start", "gte", help_text="Unix time.")
    until = django_filters.NumberFilter("start", "lt", help_text="Unix time.")


class DeviationSerializer(serializers.ModelSerializer[Deviation]):
    text = serializers.SerializerMethodField()

    class Meta:
        model = Deviation
        fields = ["fault", "action", "place", "time", "value", "limit", "text"]

    def get_text(self, deviation: Deviation) -> str:
        return sentence(deviation)


class CycleSerializer(serializers.ModelSerializer[Cycle]):
    station = serializers.CharField(source="bench.slug")
    deviations = DeviationSerializer(many=True)

    class Meta:
        model = Cycle
        fields = ["id", "station", "part", "start", "end", "outcome", "steps", "deviations"]


@extend_schema(tags=["workstations"])
class CycleView(RoleView):
    read_role = Role.VIEWER
    serializer_class: Any = CycleSerializer

    def get_queryset(self) -> QuerySet[Cycle]:
        return cycles_of(self.kwargs.get("workshop", ""))


class Cycles(CycleView, ListAPIView[Cycle]):
    """Cycles, newest first. One has its steps once it has ended."""

    filterset_class = CycleFilter


class OneCycle(CycleView, RetrieveAPIView[Cycle]):
    """One cycle."""
