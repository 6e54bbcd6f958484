"""Alarms and shelves as the API and notifications give them."""

from django.urls import reverse
from rest_framework import serializers

from twin.alarms.episodes import Fault
from twin.alarms.models import MAX_NOTE, MAX_REASON, MAX_SHELF_MINUTES, Alarm, Evidence, Shelf
from twin.alarms.wording import measure, page_url


class AlarmSerializer(serializers.ModelSerializer[Alarm]):
    workshop = serializers.CharField(source="workshop.slug")
    duration_s = serializers.FloatField()
    faults = serializers.SerializerMethodField()
    detail = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField()

    class Meta:
        model = Alarm
        fields = (
            *("id", "workshop", "kind", "subject", "name", "operation", "opened", "closed", "duration_s"),
            *("limit", "peak", "x", "y", "faults", "recording", "simulated", "shelved", "escalated"),
            *("about", "detail", "link"),
            *("acknowledged", "acknowledged_by", "note", "false_alarm", "false_by", "false_note", "url"),
        )

    def get_faults(self, alarm: Alarm) -> list[Fault]:
        return list(alarm.faults)

    def get_detail(self, alarm: Alarm) -> str:
        return measure(alarm)

    def get_url(self, alarm: Alarm) -> str:
        return page_url(alarm)


class EvidenceSerializer(serializers.ModelSerializer[Evidence]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Evidence
        fields = ("id", "camera", "taken", "at_peak", "blurred", "url")

    def get_url(self, evidence: Evidence) -> str:
        return reverse("api-evidence", args=[evidence.alarm.workshop.slug, evidence.alarm_id, evidence.pk])


class AlarmDetailSerializer(AlarmSerializer):
    evidence = EvidenceSerializer(many=True)

    class Meta:
        model = Alarm
        fields = (*AlarmSerializer.Meta.fields, "evidence")


class NoteSerializer(serializers.Serializer[None]):
    note = serializers.CharField(max_length=MAX_NOTE, allow_blank=True, default="")


class VerdictSerializer(NoteSerializer):
    false_alarm = serializers.BooleanField(default=True)


class ShelveSerializer(serializers.Serializer[None]):
    minutes = serializers.IntegerField(min_value=1, max_value=MAX_SHELF_MINUTES)
    reason = serializers.CharField(max_length=MAX_REASON)


class ShelfSerializer(serializers.ModelSerializer[Shelf]):
    causes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Shelf
        fields = ("id", "kind", "name", "causes", "reason", "by", "created", "until")
