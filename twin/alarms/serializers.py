"""Alarms and shelves as the API and notifications give them."""

from rest_framework import serializers

from twin.alarms.episodes import Fault
from twin.alarms.models import Alarm, Shelf
from twin.alarms.wording import page_url


class AlarmSerializer(serializers.ModelSerializer[Alarm]):
    workshop = serializers.CharField(source="workshop.slug")
    duration_s = serializers.FloatField()
    faults = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField()

    class Meta:
        model = Alarm
        fields = (
            *("id", "workshop", "kind", "subject", "name", "operation", "opened", "closed", "duration_s"),
            *("limit", "peak", "x", "y", "faults", "recording", "simulated", "shelved", "escalated"),
            *("acknowledged", "acknowledged_by", "note", "false_alarm", "false_by", "false_note", "url"),
        )

    def get_faults(self, alarm: Alarm) -> list[Fault]:
        return list(alarm.faults)

    def get_url(self, alarm: Alarm) -> str:
        return page_url(alarm)


class ShelfSerializer(serializers.ModelSerializer[Shelf]):
    causes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Shelf
        fields = ("id", "kind", "name", "causes", "reason", "by", "created", "until")
