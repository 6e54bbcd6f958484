from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    INFER = "infer"  # seconds of work that someone may be waiting for
    TRAIN = "train"  # minutes or hours


class Job(models.Model):
    """A call that is still to be made. It is deleted once it has returned."""

    queue = models.CharField(max_length=10, choices=Queue.choices)
    function = models.CharField(max_length=200)  # a dotted path
    arguments = models.JSONField(default=dict)
    digest = models.CharField(max_length=64, db_index=True)  # of the function and its arguments
    urgent = models.BooleanField(default=False)
    due = models.DateTimeField(default=timezone.now)
    every_s = models.FloatField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    holder = models.CharField(max_length=32, blank=True)  # the process that is running it
    held_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["queue", "holder", "-urgent", "due"], name="jobs_in_turn")]

    def __str__(self) -> str:
        return f"{self.function}({self.arguments})"


class Pulse(models.Model):
    """When a queue last had a worker, so that pages can say why nothing happens."""

    queue = models.CharField(max_length=10, choices=Queue.choices, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue
