from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop


class Ending(models.TextChoices):
    UNDONE = "undone", _("Undone")
    GONE = "gone", _("The object went")
    MOVED = "moved", _("The camera moved")
    RECALIBRATED = "recalibrated", _("The camera was calibrated again")
    REMOVED = "removed", _("The camera was removed")


class Pause(models.TextChoices):
    CHANGED = "changed", _("The place looks different, so a person may be there.")
    BLIND = "blind", _("The camera sends no usable pictures to check the place by.")


class Suppression(models.Model):
    """One camera's box that someone confirmed to show no person. It is in force until it has ended."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="suppressions")
    camera = models.SlugField(db_index=False)
    camera_name = models.CharField(max_length=100)
    calibration = models.CharField(max_length=64)  # a digest of the camera's at the time
    box = models.JSONField()  # in shares of the picture
    x = models.FloatField(null=True)  # where the twin would put a person with this box
    y = models.FloatField(null=True)
    patch = models.BinaryField()  # a PNG of the box as it was confirmed, deleted when it ends
    confirmed = models.DateTimeField(default=timezone.now)
    confirmed_by = models.CharField(max_length=150)
    pause = models.CharField(max_length=10, choices=Pause, blank=True)
    ended = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=15, choices=Ending, blank=True)
    ended_by = models.CharField(max_length=150, blank=True)

    class Meta:
        ordering = ["-confirmed", "-id"]
        indexes = [models.Index(fields=["workshop"], condition=models.Q(ended=None), name="suppressions_in_force")]

    def __str__(self) -> str:
        return f"#{self.pk} {self.camera_name}"
