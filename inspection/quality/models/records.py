from functools import cached_property

from django.db import models
from django.utils import timezone

from inspection.quality.models.choices import CODE_LENGTH, NOTE_LENGTH, Action, Reason, Route, Source, Tier, Verdict
from inspection.quality.models.parts import Part
from inspection.quality.models.products import Product, station_name
from twin.layout.models import Workshop
from twin.registry.models import Version

KEY_LENGTH = 200
FACETS = ("product", "station", "shift", "verdict", "route", "label", "concession", "decided_by")


class Outcome(models.Model):
    """What records are filtered and counted by: FACETS."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="+", db_index=False)
    product = models.ForeignKey(Product, models.RESTRICT, related_name="+", db_index=False)
    station = models.SlugField(blank=True, db_index=False)
    shift = models.SlugField(blank=True, db_index=False)
    verdict = models.CharField(max_length=10, choices=Verdict)
    route = models.CharField(max_length=10, choices=Route)
    label = models.CharField(max_length=CODE_LENGTH, blank=True)
    concession = models.BooleanField(default=False)
    decided_by = models.CharField(max_length=10, choices=Tier)

    class Meta:
        abstract = True


class Record(Outcome):
    """One inspection. Its outcome repeats its newest decision; what the models found is never changed."""

    key = models.CharField(max_length=KEY_LENGTH)
    time = models.DateTimeField()  # when the picture was taken, on the server's clock
    part = models.ForeignKey(Part, models.CASCADE, related_name="records")
    words = models.TextField()  # part, batch and file name, for searching
    source = models.CharField(max_length=10, choices=Source)
    name = models.CharField(max_length=255, blank=True)
    picture = models.CharField(max_length=100, blank=True)  # the original, in inspection.quality.pictures
    digest = models.CharField(max_length=64, blank=True)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    has_heat = models.BooleanField(default=False)
    mm_per_px = models.FloatField(null=True)
    scan = models.JSONField(null=True)  # a plate's "finished", "origin_mm", "flip_y", "reduced" and "tiles"

    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+", db_index=False)
    model_label = models.CharField(max_length=CODE_LENGTH, blank=True)
    model_verdict = models.CharField(max_length=10, choices=Verdict)  # by the rules, had there been no shadow
    confidence = models.FloatField(null=True)
    anomaly = models.FloatField(null=True)
    boxes = models.JSONField(default=list)
    labels = models.JSONField(default=list)
    took_ms = models.FloatField(null=True)
    central_version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+", db_index=False)
    central_label = models.CharField(max_length=CODE_LENGTH, blank=True)

    reason = models.CharField(max_length=12, choices=Reason, blank=True)
    late = models.BooleanField(default=False)
    audited = models.BooleanField(default=False)  # a pass that was picked for review
    awaits_central = models.BooleanField(default=False)
    act_by = models.DateTimeField(null=True)  # set while the line waits for its answer
    trigger = models.UUIDField(null=True)
    passed_by = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+", db_index=False)  # unchecked
    truth = models.CharField(max_length=CODE_LENGTH, blank=True)  # the label that a person gave
    replaced = models.BooleanField(default=False)  # it no longer speaks for its part

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "workshop"], name="one_record_a_key")]
        indexes = [
            # One wide index answers any mix of filters, newest first, without reading a row that does not match.
            models.Index(fields=["workshop", "time", "id", *FACETS, "words"], name="records_by_time"),
            models.Index(
                fields=["passed_by", "time"], condition=models.Q(passed_by__isnull=False), name="records_passed_by"
            ),
            models.Index(fields=["product", "id"], condition=models.Q(truth__gt=""), name="records_checked_by_people"),
            models.Index(fields=["time"], condition=models.Q(awaits_central=True), name="records_awaiting_central"),
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.part.code}"

    @cached_property
    def history(self) -> list["Decision"]:
        """Its decisions, as they were when first asked for."""
        return list(self.decisions.all())

    @property
    def station_name(self) -> str:
        return station_name(self.workshop, self.station)

    @property
    def shift_name(self) -> str:
        return next((shift.name for shift in self.workshop.plan.shifts if shift.slug == self.shift), self.shift)

    @property
    def complete(self) -> bool:
        """Whether all of the part was seen. One that was not can never pass."""
        return bool(self.picture) and (self.scan is None or self.scan["finished"])


class Decision(models.Model):
    """Only ever added."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="decisions")
    time = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=20, choices=Action)
    tier = models.CharField(max_length=10, choices=Tier)
    by = models.CharField(max_length=150, blank=True)  # a person's name, or a model version's
    verdict = models.CharField(max_length=10, choices=Verdict)
    route = models.CharField(max_length=10, choices=Route)
    label = models.CharField(max_length=CODE_LENGTH, blank=True)
    confidence = models.FloatField(null=True)
    took_ms = models.FloatField(null=True)
    reason = models.CharField(max_length=12, choices=Reason, blank=True)
    note = models.CharField(max_length=NOTE_LENGTH, blank=True)
    boxes = models.JSONField(null=True)  # with their labels, where it says afresh where the defects are
    labels = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.verdict}, {self.route}"


class Tally(Outcome):
    """How many records of one hour, or one day, of the workshop's clock have this outcome now."""

    hours = models.PositiveSmallIntegerField()  # 1 or 24
    start = models.BigIntegerField()  # Unix time
    count = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workshop", "hours", "start", *FACETS], name="one_tally_an_outcome")
        ]

    def __str__(self) -> str:
        return f"{self.start}: {self.count}"
