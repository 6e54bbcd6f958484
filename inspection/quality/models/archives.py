import uuid
from pathlib import Path

from django.db import models
from django.utils import timezone

from twin.outbox.models import Fallible

MOST_DAYS = 36_500
OWNER_FILE = "archive-of"


class Archive(Fallible):
    """A folder that old pictures were moved to. All are read; only the one chosen last is added to."""

    key = models.UUIDField(default=uuid.uuid4)
    folder = models.TextField()
    chosen = models.DateTimeField(default=timezone.now)
    after_days = models.PositiveIntegerField(null=True)  # None: nothing more is moved
    tried = models.DateTimeField(null=True)
    files = models.BigIntegerField(default=0)
    size_bytes = models.BigIntegerField(default=0)

    class Meta:
        ordering = ["-chosen", "-id"]

    def __str__(self) -> str:
        return self.folder

    @property
    def root(self) -> Path:
        """A subfolder, so that several twins can share a folder, and nothing else in it is ever touched."""
        return Path(self.folder) / f"inspection-{self.key.hex[:12]}"

    def owner(self) -> str:
        """The installation that may write to it. Empty when it cannot be reached, as under an empty mount point."""
        try:
            return (self.root / OWNER_FILE).read_text("ascii", "replace").strip()
        except OSError:
            return ""
