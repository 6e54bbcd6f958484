import uuid

from django.db import models
from django.utils import timezone

from inspection.quality.models.choices import CODE_LENGTH
from inspection.quality.models.products import Product, Station
from twin.layout.models import Workshop


class Capture(models.Model):
    """A request for a fresh picture from a station's camera. A tile's stays here, and makes no record."""

    station = models.ForeignKey(Station, models.CASCADE, related_name="captures")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)
    part = models.CharField(max_length=CODE_LENGTH, blank=True)
    batch = models.CharField(max_length=CODE_LENGTH, blank=True)
    act_by = models.DateTimeField()  # with no picture by then, it is given up
    triggered = models.BooleanField(default=False)  # by a machine, whose trigger has the same key
    tile = models.BooleanField(default=False)
    answered = models.BooleanField(default=False)
    picture = models.CharField(max_length=100, blank=True)
    result = models.JSONField(null=True)
    model = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["station"], condition=models.Q(answered=False), name="waiting_captures")]

    def __str__(self) -> str:
        return self.key.hex


class Upload(models.Model):
    """A ZIP of pictures, inspected in the background. It goes on from ``done`` after a restart."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="uploads")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    name = models.CharField(max_length=255)
    station = models.SlugField(blank=True)
    batch = models.CharField(max_length=CODE_LENGTH, blank=True)
    label = models.CharField(max_length=CODE_LENGTH, blank=True)  # set: examples of this class, not parts
    by = models.CharField(max_length=150)
    created = models.DateTimeField(default=timezone.now)
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    counts = models.JSONField(default=dict)  # by verdict
    finished = models.BooleanField(default=False)
    claimed_until = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Refusal(models.Model):
    """A file of a ZIP or of a watched folder that could not be inspected."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="refusals")
    station = models.SlugField(blank=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)
    cause = models.JSONField()  # the message, which names the file, in each language

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["workshop", "key"], name="one_refusal_a_key")]

    def __str__(self) -> str:
        return self.key
