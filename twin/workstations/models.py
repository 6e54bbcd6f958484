from datetime import UTC, datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop

NAME_LENGTH = 100


class StationStatus(models.Model):
    """What the map shows for a workstation or an inspection station. Write it with ``status.set_status``."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="station_statuses")
    station = models.SlugField()
    shown = models.JSONField()  # a twin.snapshots.StationSnapshot
    good_until = models.FloatField()  # Unix time; after it the station is unknown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "station"], name="one_status_a_station")]

    def __str__(self) -> str:
        return self.station


class Bench(models.Model):
    """A plan's workstation as the twin watches it: how it is set up, and where its work stands."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="benches")
    slug = models.SlugField()
    part = models.CharField(max_length=NAME_LENGTH, blank=True)  # the id of the part that the next cycle will make

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "slug"], name="one_bench_a_workstation")]

    def __str__(self) -> str:
        return self.slug

    @property
    def name(self) -> str:
        station = self.workshop.plan.workstation(self.slug)
        return station.name if station else self.slug


class Outcome(models.TextChoices):
    RUNNING = "running", _("In progress")
    COMPLETE = "complete", _("By the procedure")
    DEVIATED = "deviated", _("With deviations")
    UNKNOWN = "unknown", _("Not fully seen")


class Cycle(models.Model):
    """One pass through a workstation's procedure."""

    bench = models.ForeignKey(Bench, models.CASCADE, related_name="cycles")
    part = models.CharField(max_length=NAME_LENGTH, blank=True, db_index=True)
    start = models.FloatField()  # Unix time
    end = models.FloatField(null=True)
    outcome = models.CharField(max_length=10, choices=Outcome.choices, default=Outcome.RUNNING)

    class Meta:
        indexes = [models.Index(fields=["bench", "start"])]

    def __str__(self) -> str:
        return f"{self.bench} #{self.pk}"

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.start, UTC)

    @property
    def station_name(self) -> str:
        return self.bench.name
