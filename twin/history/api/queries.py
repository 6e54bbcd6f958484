"""What the history API takes."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from twin.history.exports import TABLES
from twin.history.periods import LATEST, OUTSIDE_SHIFTS, checked_period

MOST_FRAMES = 300


@extend_schema_field({"type": ["number", "string"]})
class TimeField(serializers.Field[float, Any, float, Any]):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "Unix seconds, or ISO 8601 (in the workshop's zone unless it has an offset).")
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> float:
        try:
            time = float(str(data))
        except ValueError:
            time = serializers.DateTimeField().to_internal_value(data).timestamp()
        if not 0 <= time <= LATEST:
            raise serializers.ValidationError(gettext("Give a Unix time in seconds."))
        return time

    def to_representation(self, value: float) -> float:
        return value


class PeriodQuery(serializers.Serializer[Any]):
    start = TimeField()
    end = TimeField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {**attrs, "period": checked_period(attrs["start"], attrs["end"])}


class ShiftQuery(PeriodQuery):
    shift = serializers.CharField(
        default="", allow_blank=True, help_text=f"Only this shift's time; `{OUTSIDE_SHIFTS}` is outside every shift."
    )


class ReportQuery(ShiftQuery):
    zone = serializers.CharField(
        default="", allow_blank=True, help_text="The zone of the totals and the series; by default, the whole floor."
    )


class TableQuery(ReportQuery):
    table = serializers.ChoiceField(TABLES, default=TABLES[0])


class FramesQuery(serializers.Serializer[Any]):
    start = TimeField()
    count = serializers.IntegerField(default=1, min_value=1, max_value=MOST_FRAMES)
    step_s = serializers.IntegerField(default=1, min_value=1, max_value=10)
