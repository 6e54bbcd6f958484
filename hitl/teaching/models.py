import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hitl.review.models import Sample
from twin.cameras.models import Video
from twin.registry.models import worded
from twin.workstations.models import WHOLE_PICTURE, Bench


def clips_folder() -> Path:
    return Path(settings.MEDIA_ROOT) / "clips"


class Variant(models.TextChoices):
    ATTENTION = "attention", _("GRU with workpiece attention")
    GRU = "gru", _("GRU on joints alone")
    FRAME = "frame", _("Per-frame network")


class Syllabus(models.Model):
    """What a workstation is to learn, and how."""

    bench = models.OneToOneField(Bench, models.CASCADE, related_name="+")
    classes = models.JSONField(default=dict)  # names, by task
    variant = models.CharField(max_length=10, choices=Variant.choices, default=Variant.ATTENTION)
    own_encoder = models.BooleanField(default=False)  # the tool encoder trained here, in place of ImageNet's

    def __str__(self) -> str:
        return str(self.bench)


class Clip(models.Model):
    """A video that someone recorded or uploaded to teach from."""

    class State(models.TextChoices):
        RECORDING = "recording"
        CONVERTING = "converting"
        READY = "ready"
        FAILED = "failed"

    bench = models.ForeignKey(Bench, models.CASCADE, related_name="clips")
    key = models.UUIDField(default=uuid.uuid4)
    name = models.CharField(max_length=100)
    created = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State.choices)
    error = models.JSONField(default=dict)  # see `worded`
    upload = models.ForeignKey(Video, models.SET_NULL, null=True, related_name="+")  # until it is converted
    finish = models.BooleanField(default=False)  # the recording is to stop now

    seconds = models.FloatField()  # while it is recorded, as many as were asked for
    aspect = models.FloatField(default=4 / 3)
    from_camera = models.BooleanField(default=True)  # so the workstation's region applies to it
    held_out = models.BooleanField(null=True)  # None: training may choose to keep it for testing

    marks = models.JSONField(default=list)  # of hitl.teaching.marks.Mark
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return clips_folder() / f"{self.key.hex}.mp4"

    @property
    def region(self) -> tuple[float, float, float, float]:
        left, top, right, bottom = self.bench.region if self.from_camera else WHOLE_PICTURE
        return left, top, right, bottom

    @property
    def error_text(self) -> str:
        return worded(self.error)


class Trace(models.Model):
    """The joints and tool features of a doubtful action, to learn from once a person has named it."""

    sample = models.OneToOneField(Sample, models.CASCADE, related_name="trace")
    npz = models.BinaryField()
    seconds = models.FloatField()

    def __str__(self) -> str:
        return str(self.sample)
