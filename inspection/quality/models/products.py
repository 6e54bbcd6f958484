from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from inspection.quality.models.choices import CODE_LENGTH, Route, Verdict
from twin.accounts.models import Token
from twin.layout.models import Workshop
from twin.registry.models import Slot, Task
from vision.inspection.results import Thresholds


def between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Product(models.Model):
    """Whatever writes a product's records, parts or batches locks this row first."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="products")
    slug = models.SlugField()
    name = models.CharField(max_length=100)
    mm_per_px = models.FloatField(null=True, blank=True, validators=between(0.0001, 100))
    min_confidence = models.FloatField(default=0.95, validators=between(0.5, 1))
    max_anomaly = models.FloatField(default=1.0, validators=between(0, 100))
    deadline_s = models.FloatField(default=10.0, validators=between(0.05, 86_400))
    fail_route = models.CharField(max_length=10, choices=Route.choices[1:], default=Route.HOLD)  # when no rule fits
    audit_share = models.FloatField(default=0.05, validators=between(0.001, 1))
    max_escape_rate = models.FloatField(default=0.05, validators=between(0.0001, 0.2))
    shadow = models.BooleanField(default=True)
    trust_failures = models.BooleanField(default=False)  # even in shadow

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["workshop", "slug"], name="one_product_a_slug")]

    def __str__(self) -> str:
        return self.name

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(min_confidence=self.min_confidence, max_anomaly=self.max_anomaly)

    @property
    def slot(self) -> Slot:
        return Slot(self.workshop, Task.DEFECTS, self.slug)

    @property
    def central_slot(self) -> Slot:
        return Slot(self.workshop, Task.CENTRAL, self.slug)


class Rule(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="rules")
    label = models.CharField(max_length=CODE_LENGTH, blank=True)  # blank: any class
    up_to_mm = models.FloatField(null=True, blank=True, validators=between(0.001, 1e6))  # None: any size
    verdict = models.CharField(max_length=10, choices=Verdict.choices[:2], default=Verdict.FAIL)
    route = models.CharField(max_length=10, choices=Route)

    class Meta:
        ordering = ["label", models.F("up_to_mm").asc(nulls_last=True)]

    def __str__(self) -> str:
        return f"{self.label or '*'} ≤ {self.up_to_mm or '∞'} mm: {self.verdict}, {self.route}"


class Station(models.Model):
    """What an inspection station of the plan is set to do."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="inspection_stations")
    slug = models.SlugField()
    product = models.ForeignKey(Product, models.RESTRICT, related_name="stations")
    batch = models.CharField(max_length=CODE_LENGTH, blank=True)  # the one now running
    part = models.CharField(max_length=CODE_LENGTH, blank=True)  # the one that the line says is there now
    part_since = models.DateTimeField(default=timezone.now)
    camera = models.SlugField(blank=True)
    every_s = models.FloatField(null=True, blank=True, validators=between(0.1, 86_400))
    folder = models.CharField(max_length=500, blank=True)
    edge = models.ForeignKey(Token, models.SET_NULL, null=True, blank=True, related_name="+")  # that has the folder

    class Meta:
        ordering = ["slug"]
        constraints = [models.UniqueConstraint(fields=["workshop", "slug"], name="one_inspection_station_a_slug")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return station_name(self.workshop, self.slug)


class Changeover(models.Model):
    """What a station runs from this time on. It outlives the station, as an edge may deliver long afterwards."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    station = models.SlugField(db_index=False)
    batch = models.CharField(max_length=CODE_LENGTH, blank=True)
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["time", "id"]
        indexes = [models.Index(fields=["station", "time"], name="changeovers_by_time")]

    def __str__(self) -> str:
        return f"{self.station}: {self.batch}"


def station_name(workshop: Workshop, slug: str) -> str:
    place = workshop.plan.workstation(slug)
    return place.name if place else slug
