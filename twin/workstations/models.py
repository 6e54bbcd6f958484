import time
from datetime import UTC, datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop
from twin.registry.models import Slot, Task
from twin.workstations.procedures import Procedure

NAME_LENGTH = 100
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


def whole_picture() -> list[float]:
    return list(WHOLE_PICTURE)


def moment(unix: float) -> datetime:
    return datetime.fromtimestamp(unix, UTC)


class StationStatus(models.Model):
    """What the map shows for a workstation or an inspection station. Write it with ``status.set_status``."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="station_statuses")
    station = models.SlugField()
    shown = models.JSONField()  # a twin.snapshots.StationSnapshot
    good_until = models.FloatField()  # Unix time, as are all times here; after it the station is unknown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "station"], name="one_status_a_station")]

    def __str__(self) -> str:
        return self.station


class Bench(models.Model):
    """A plan's workstation as the twin watches it: how it is set up, and where its work stands."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="benches")
    slug = models.SlugField()

    camera = models.SlugField(blank=True)
    region = models.JSONField(default=whole_picture)  # x1, y1, x2, y2, as shares of the picture
    hands = models.BooleanField(default=False)
    part_prefix = models.CharField(max_length=50, blank=True)  # numbers the parts whose id nobody gives
    keep_days = models.PositiveIntegerField(default=365)
    rules = models.JSONField(default=dict)  # see `procedure`

    part = models.CharField(max_length=NAME_LENGTH, blank=True)  # the id of the part that the next cycle will make
    standing = models.JSONField(default=dict)  # the checker's
    report = models.JSONField(default=dict)  # the edge's newest, without its events
    heard = models.FloatField(default=time.time)  # when that came
    checked = models.FloatField(default=0)  # up to when all is accounted for
    last_events = models.JSONField(default=list)  # their ids
    watched_until = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "slug"], name="one_bench_a_workstation")]

    def __str__(self) -> str:
        return self.slug

    @property
    def name(self) -> str:
        station = self.workshop.plan.workstation(self.slug)
        return station.name if station else self.slug

    @property
    def procedure(self) -> Procedure:
        return Procedure.model_validate(self.rules)

    def slot(self, task: Task) -> Slot:
        return Slot(self.workshop, task, self.slug)


class Span(models.Model):
    """A stretch of a workstation's timeline. One that is open ends, so far, at the newest report."""

    class Kind(models.TextChoices):
        SEEN = "seen"
        ACTION = "action"
        GESTURE = "gesture"

    bench = models.ForeignKey(Bench, models.CASCADE, related_name="spans", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    start = models.FloatField()
    end = models.FloatField()
    confidence = models.FloatField(default=1)
    open = models.BooleanField(default=True)

    class Meta:
        indexes = [
            models.Index(fields=["bench", "end"]),
            models.Index(fields=["bench", "kind", "start"], name="spans_by_start"),
            models.Index(fields=["bench"], condition=models.Q(open=True), name="open_spans"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class Outcome(models.TextChoices):
    RUNNING = "running", _("In progress")
    COMPLETE = "complete", _("By the procedure")
    DEVIATED = "deviated", _("With deviations")
    UNKNOWN = "unknown", _("Not fully seen")


class Cycle(models.Model):
    """One pass through a workstation's procedure."""

    bench = models.ForeignKey(Bench, models.CASCADE, related_name="cycles", db_index=False)
    part = models.CharField(max_length=NAME_LENGTH, blank=True, db_index=True)
    start = models.FloatField()
    end = models.FloatField(null=True)
    outcome = models.CharField(max_length=10, choices=Outcome.choices, default=Outcome.RUNNING)
    steps = models.JSONField(default=list)  # of twin.workstations.work.StepRecord, as the procedure then had them

    class Meta:
        indexes = [models.Index(fields=["bench", "start"])]
        constraints = [
            models.UniqueConstraint(fields=["bench"], condition=models.Q(end=None), name="one_cycle_at_once")
        ]

    def __str__(self) -> str:
        return f"{self.bench} #{self.pk}"

    @property
    def started(self) -> datetime:
        return moment(self.start)

    @property
    def seconds(self) -> float | None:
        return None if self.end is None else self.end - self.start

    @property
    def station_name(self) -> str:
        return self.bench.name


class Deviation(models.Model):
    bench = models.ForeignKey(Bench, models.CASCADE, related_name="deviations", db_index=False)
    cycle = models.ForeignKey(Cycle, models.CASCADE, null=True, related_name="deviations")
    fault = models.CharField(max_length=10)  # a twin.workstations.work.Fault
    action = models.CharField(max_length=NAME_LENGTH)
    place = models.PositiveSmallIntegerField(null=True)
    time = models.FloatField()
    value = models.FloatField(null=True)  # seconds or times
    limit = models.FloatField(null=True)

    class Meta:
        indexes = [models.Index(fields=["bench", "time"])]

    def __str__(self) -> str:
        return f"{self.fault} {self.action}"

    @property
    def when(self) -> datetime:
        return moment(self.time)
