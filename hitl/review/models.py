from datetime import datetime
from pathlib import Path

from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hitl.review import pictures
from hitl.review.shapes import NAME_LENGTH, Shape
from twin.layout.models import Workshop
from twin.registry.models import InSlot


class Labelled(models.TextChoices):
    NOT_YET = "not_yet", _("Not labelled")  # whatever it holds is a proposal, and nothing trains on it
    MODEL = "model", _("Model-labelled")
    IMPORTED = "imported", _("Imported")
    PERSON = "person", _("Checked by a person")


class LabelClass(InSlot):
    """A class's number, which is never changed or given to another."""

    number = models.PositiveIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    added = models.BooleanField(default=False)  # here, and not by the task's own list

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["workshop", "task", "subject", "number"], name="one_class_a_number"),
            models.UniqueConstraint(fields=["workshop", "task", "subject", "name"], name="one_class_a_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Sample(InSlot):
    """A picture and its labels. Change one only through ``hitl.review.samples``."""

    camera = models.CharField(max_length=100, blank=True)  # a camera's slug, or whatever else it came from
    name = models.CharField(max_length=250, blank=True)  # of the file that it was
    taken = models.DateTimeField(default=timezone.now)
    stored = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=30, blank=True)
    key = models.CharField(max_length=100, blank=True)  # by which its task finds it again
    data = models.JSONField(default=dict, encoder=DjangoJSONEncoder)  # its task's own
    held_out = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False)  # among the last to go when space is short

    file = models.CharField(max_length=50)
    digest = models.CharField(max_length=64)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    size_bytes = models.PositiveIntegerField()
    neighbours_s = models.JSONField(default=list)  # how long after this one each neighbouring frame was taken

    label = models.CharField(max_length=NAME_LENGTH, blank=True)  # of the whole picture
    marks = models.JSONField(default=list)
    class_names = models.TextField(blank=True)  # all that it shows, each between newlines, to filter by
    labelled = models.CharField(max_length=10, choices=Labelled.choices, default=Labelled.NOT_YET)
    labelled_by = models.CharField(max_length=150, blank=True)
    labelled_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["taken", "id"]
        indexes = [
            models.Index(fields=["workshop", "task", "subject", "taken"], name="samples_by_time"),
            models.Index(fields=["workshop", "task", "subject", "key"], name="samples_by_key"),
            models.Index(fields=["workshop", "task", "subject", "digest"], name="samples_by_digest"),
        ]

    def __str__(self) -> str:
        return self.name or f"#{self.pk}"

    @property
    def path(self) -> Path:
        return pictures.root() / self.file

    @property
    def shapes(self) -> list[Shape]:
        return [Shape.model_validate(mark) for mark in self.marks]


class Item(InSlot):
    """Something for a person to look at: a sample on the canvas, or whatever lies at ``url``."""

    sample = models.ForeignKey(Sample, models.CASCADE, null=True, related_name="items")
    url = models.CharField(max_length=500, blank=True)
    camera = models.CharField(max_length=100, blank=True)
    reason = models.CharField(max_length=30)
    note = models.CharField(max_length=500, blank=True)
    usefulness = models.FloatField(default=0.5)
    key = models.CharField(max_length=100, blank=True)
    data = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    fingerprint = models.BinaryField(default=b"")  # of its picture, if it is mergeable
    mergeable = models.BooleanField(default=True)
    essential = models.BooleanField(default=False)  # nothing but an answer, or its task, takes it off the queue
    repeats = models.PositiveIntegerField(default=1)
    opened = models.DateTimeField(default=timezone.now)

    claimed_by = models.CharField(max_length=150, blank=True)
    claimed_until = models.DateTimeField(null=True)

    closed = models.DateTimeField(null=True)
    closed_by = models.CharField(max_length=150, blank=True)
    choices = models.JSONField(default=dict)

    class Meta:
        ordering = ["-usefulness", "id"]
        constraints = [
            models.UniqueConstraint(fields=["sample"], condition=Q(closed=None), name="one_open_item_a_sample"),
            models.UniqueConstraint(
                fields=["workshop", "task", "subject", "key"],
                condition=Q(closed=None) & ~Q(key=""),
                name="one_open_item_a_key",
            ),
        ]
        indexes = [models.Index(fields=["workshop", "closed", "task", "-usefulness"], name="items_by_use")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def holder(self, now: datetime | None = None) -> str:
        """Who is working on it, if anyone is."""
        return self.claimed_by if self.claimed_until and self.claimed_until > (now or timezone.now()) else ""


class Visit(models.Model):
    """One reviewer's unfinished business with an item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="visits")
    reviewer = models.CharField(max_length=150)
    draft = models.JSONField(null=True)
    skipped = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "reviewer"], name="one_visit_a_reviewer")]

    def __str__(self) -> str:
        return f"{self.reviewer} at {self.item_id}"


class Keeping(models.Model):
    """How long a workshop keeps pictures of people, and how much room all its samples may take."""

    workshop = models.OneToOneField(Workshop, models.CASCADE, related_name="+")
    unlabelled_days = models.PositiveIntegerField(
        _("Days to keep pictures of people that nobody has labelled"),
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
    )
    labelled_days = models.PositiveIntegerField(
        _("Days to keep labelled pictures of people"),
        default=400,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
    )
    most_gb = models.PositiveIntegerField(
        _("Most room for samples (GB)"), default=10, validators=[MinValueValidator(1), MaxValueValidator(100_000)]
    )

    def __str__(self) -> str:
        return str(self.workshop)
