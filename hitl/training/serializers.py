"""Runs, their settings and drift, as the API gives and takes them."""

from typing import Any

from rest_framework import serializers

from hitl.training.booking import LONGEST_MINUTES
from hitl.training.models import MonthScore, Run
from hitl.training.periods import EVERY_DAY
from twin.cameras.serializers import Number
from twin.registry.api import ModelVersionSerializer, SlotSerializer


class BookingSerializer(SlotSerializer):
    now = serializers.BooleanField(default=False, help_text="Start at once, not in the next non-working period.")
    minutes = Number(default=None, allow_null=True, help_text="Default: as the task's rules say.")
    deploy = serializers.BooleanField(default=True, help_text="Whether an accepted candidate goes live by itself.")


class TrainingRunSerializer(serializers.ModelSerializer[Run]):
    error = serializers.CharField(source="error_text")
    version = ModelVersionSerializer(allow_null=True, help_text="The candidate, with its scores and its verdict.")

    class Meta:
        model = Run
        fields: tuple[str, ...] = (
            *("id", "task", "subject", "state", "cause", "booked_by", "booked", "due", "at_once", "minutes", "deploy"),
            *("trains", "started", "ended", "resumed", "stage", "share", "step", "loss", "stopped_by"),
            *("error", "version"),
        )


class TrainingCurveSerializer(TrainingRunSerializer):
    class Meta:
        model = Run
        fields = (*TrainingRunSerializer.Meta.fields, "losses")


class TrainingWindowSerializer(serializers.Serializer[Any]):
    start = serializers.TimeField()
    end = serializers.TimeField(help_text="At or before the start: on the next day.")
    weekdays = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6),
        default=list(EVERY_DAY),
        min_length=1,
        max_length=7,
        help_text="Of its start; Monday is 0.",
    )


class TrainingPeriodSerializer(serializers.Serializer[Any]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    basis = serializers.ChoiceField(["window", "shifts", "no_calendar", "never_stops"])


class TrainingScheduleSerializer(serializers.Serializer[Any]):
    window = TrainingWindowSerializer(allow_null=True)
    next_period = TrainingPeriodSerializer()


class StopRulesSerializer(serializers.Serializer[Any]):
    minutes = Number(min_value=1, max_value=LONGEST_MINUTES)
    loss_below = Number(min_value=0, allow_null=True)
    oscillation = serializers.BooleanField()


class MonthScoreSerializer(serializers.ModelSerializer[MonthScore]):
    number = serializers.IntegerField(source="version.number")

    class Meta:
        model = MonthScore
        fields = ("version", "number", "month", "pictures", "checked", "scores")


class DriftSerializer(serializers.Serializer[Any]):
    measure = serializers.CharField(help_text="The score that the chart plots.")
    unscored = serializers.IntegerField(help_text="Pairs of a version and a month that wait to be scored.")
    scoring = serializers.BooleanField()
    scores = MonthScoreSerializer(many=True)
