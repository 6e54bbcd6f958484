from datetime import datetime

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from twin.layout.models import Workshop

DAYS = [MinValueValidator(1), MaxValueValidator(36_500)]
GIGABYTES = [MinValueValidator(0.1), MaxValueValidator(1_000_000)]


class Chunk(models.Model):
    """One clock minute, second by second. Starts, here and below, are Unix times."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="+", db_index=False)
    start = models.BigIntegerField()
    states = models.BinaryField()
    positions = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "start"], name="one_chunk_a_minute")]

    def __str__(self) -> str:
        return f"minute {self.start}"


class Hour(models.Model):
    """The roll-up of an hour's chunks: a tally by the minute, its heat, and its counts as runs of seconds."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="+", db_index=False)
    start = models.BigIntegerField()
    stale = models.BooleanField(default=False)  # chunks were written since: readers go to those instead
    chunk_bytes = models.BigIntegerField()  # 0 once its chunks are deleted
    tally = models.BinaryField()
    heat = models.BinaryField()
    runs = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "start"], name="one_rollup_an_hour")]
        indexes = [models.Index(fields=["workshop", "start"], condition=models.Q(stale=True), name="stale_hours")]

    def __str__(self) -> str:
        return f"hour {self.start}"


class Day(models.Model):
    """The roll-up of a UTC day's hours. Its tally is by the quarter of an hour, which suits every time zone."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="+", db_index=False)
    start = models.BigIntegerField()
    size_bytes = models.BigIntegerField()  # of the day's chunks and roll-ups
    tally = models.BinaryField()
    heat = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "start"], name="one_rollup_a_day")]

    def __str__(self) -> str:
        return f"day {self.start}"


class LastSeen(models.Model):
    """The ``twin.history.sightings.Memory`` of each area."""

    workshop = models.OneToOneField(Workshop, models.CASCADE, related_name="+")
    areas = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"last seen in workshop {self.workshop_id}"


class Lock(models.Model):
    """A period whose history and alarm evidence nothing deletes."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="history_locks")
    start = models.BigIntegerField()
    end = models.BigIntegerField()
    reason = models.CharField(max_length=200)
    locked_by = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-start"]

    def __str__(self) -> str:
        return self.reason

    @property
    def starts(self) -> datetime:
        return datetime.fromtimestamp(self.start, self.workshop.tzinfo)

    @property
    def ends(self) -> datetime:
        return datetime.fromtimestamp(self.end, self.workshop.tzinfo)


class Retention(models.Model):
    """The server's one row of settings."""

    positions_days = models.PositiveIntegerField(default=90, validators=DAYS)
    totals_days = models.PositiveIntegerField(default=1095, validators=DAYS)
    max_history_gb = models.FloatField(default=20.0, validators=GIGABYTES)
    min_free_gb = models.FloatField(default=1.0, validators=GIGABYTES)

    def __str__(self) -> str:
        return "retention"


class GuardAction(models.Model):
    """A time when the disk guard deleted history before its time, or wanted to and could not."""

    time = models.DateTimeField(auto_now_add=True)
    disk_low = models.BooleanField()  # otherwise history had outgrown its limit
    hours = models.PositiveIntegerField()
    freed_bytes = models.BigIntegerField()
    enough = models.BooleanField()

    class Meta:
        ordering = ["-time"]

    def __str__(self) -> str:
        return f"{self.hours} hours deleted"
