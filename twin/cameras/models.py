import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from twin.layout.models import CameraLink, Workshop


def videos_folder() -> Path:
    return Path(settings.MEDIA_ROOT).absolute() / "videos"


class Video(models.Model):
    """An uploaded recording, which arrives in parts."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="videos")
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    created = models.DateTimeField(default=timezone.now)
    ready = models.BooleanField(default=False)  # all of it has come, and it plays

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return videos_folder() / self.id.hex / self.name

    @property
    def received(self) -> int:
        return self.path.stat().st_size


class Still(models.Model):
    """A picture to calibrate on. The one whose version is its link's ``reference`` stays; the others are drafts."""

    link = models.ForeignKey(CameraLink, models.CASCADE, related_name="stills")
    version = models.CharField(max_length=64)
    jpeg = models.BinaryField()
    width = models.PositiveIntegerField()  # of the camera's own picture, of which the JPEG may be a smaller copy
    height = models.PositiveIntegerField()
    taken = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "version"], name="one_still_a_version")]

    def __str__(self) -> str:
        return f"{self.link} {self.version}"

    @property
    def image_size(self) -> tuple[int, int]:
        return self.width, self.height
