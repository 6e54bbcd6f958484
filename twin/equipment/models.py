import uuid

from django.db import models
from django.utils import timezone

from twin.layout.models import Workshop
from twin.outbox.models import Fallible, Receiver

MAX_PART = 64


class Trigger(Fallible):
    """A machine's request to inspect the part that is under a station's camera now."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="triggers", db_index=False)
    link = models.ForeignKey(Receiver, models.CASCADE, related_name="triggers", db_index=False)
    station = models.SlugField(db_index=False)
    reference = models.CharField(max_length=64)  # what the machine calls this request
    part = models.CharField(max_length=MAX_PART, blank=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    act_by = models.DateTimeField()  # unanswered by then, the machine is told to hold the part
    verdict = models.CharField(max_length=10, blank=True)
    route = models.CharField(max_length=10, blank=True)  # blank until it is answered

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["link", "station", "reference"])]

    def __str__(self) -> str:
        return f"{self.station} {self.reference}"

    @property
    def station_name(self) -> str:
        station = self.workshop.plan.workstation(self.station)
        return station.name if station else self.station


class LinkStatus(Fallible):
    """What a link last saw and said, for pages that another process may serve."""

    link = models.OneToOneField(Receiver, models.CASCADE, primary_key=True, related_name="status")
    seen = models.DateTimeField(default=timezone.now)
    connected = models.BooleanField(default=False)
    values = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.link)
