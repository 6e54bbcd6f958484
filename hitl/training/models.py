from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop
from twin.registry.models import InSlot, Task, Version, worded


class State(models.TextChoices):
    BOOKED = "booked", _("Booked")
    RUNNING = "running", _("Running")
    DONE = "done", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


OPEN = (State.BOOKED, State.RUNNING)


def runs_folder() -> Path:
    return Path(settings.MEDIA_ROOT) / "runs"


class Run(InSlot):
    """Train a candidate, score it beside the live model, and put it in service if it is no worse."""

    state = models.CharField(max_length=10, choices=State.choices, default=State.BOOKED, db_index=True)
    cause = models.CharField(max_length=200, blank=True)  # in English; translated where it is shown
    booked_by = models.CharField(max_length=150)
    booked = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField()
    at_once = models.BooleanField(default=False)  # whatever the calendar says
    minutes = models.FloatField(null=True)  # None: as the task's rules say when it starts
    deploy = models.BooleanField(default=True)
    options = models.JSONField(default=dict)
    trains = models.BooleanField(default=True)  # False: it only tests `version` against the live one

    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    resumed = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=40, blank=True)
    share = models.FloatField(default=0)
    step = models.PositiveIntegerField(default=0)
    loss = models.FloatField(null=True)
    losses = models.JSONField(default=list)  # [step, loss] pairs, thinned as they grow
    notes = models.JSONField(default=dict)  # what must be the same after a crash
    stopped_by = models.CharField(max_length=20, blank=True)
    error = models.JSONField(default=dict)  # see `worded`
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="runs")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.slot} #{self.pk}"

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def error_text(self) -> str:
        return worded(self.error)

    @property
    def folder(self) -> Path:
        return runs_folder() / str(self.pk)


class Window(models.Model):
    """The hours that a site names for training, in place of the gaps between its shifts."""

    workshop = models.OneToOneField(Workshop, models.CASCADE, related_name="training_window")
    start = models.TimeField()
    end = models.TimeField()  # at or before the start: on the next day
    weekdays = models.JSONField()  # of its start; Monday is 0

    def __str__(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"


class Rules(models.Model):
    """When a task's runs stop. Without a row, its trainer's defaults apply."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="training_rules")
    task = models.CharField(max_length=20, choices=Task.choices)
    minutes = models.FloatField()
    loss_below = models.FloatField(null=True)
    oscillation = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "task"], name="one_set_of_rules_a_task")]

    def __str__(self) -> str:
        return self.task


class MonthScore(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="month_scores")
    month = models.DateField()  # its first day
    stamp = models.CharField(max_length=64)  # of the month's set as it was scored
    pictures = models.PositiveIntegerField()
    checked = models.PositiveIntegerField()  # by a person; the others are model-labelled
    scores = models.JSONField()

    class Meta:
        ordering = ["month"]
        constraints = [models.UniqueConstraint(fields=["version", "month"], name="one_score_a_month")]

    def __str__(self) -> str:
        return f"{self.version}, {self.month:%Y-%m}"
