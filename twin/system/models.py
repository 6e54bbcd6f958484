from django.db import models
from django.utils import timezone

from twin.outbox.models import Fallible


class Backup(Fallible):
    """One attempt. It has failed if it has a problem."""

    started = models.DateTimeField(default=timezone.now)
    ended = models.DateTimeField(null=True)
    folder = models.TextField(blank=True)
    files = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-started"]

    def __str__(self) -> str:
        return self.folder
