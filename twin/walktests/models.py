from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop


class Pose(models.TextChoices):
    WALK = "walk", _("Walking")
    CROUCH = "crouch", _("Crouching")
    LIE = "lie", _("Lying down")


class WalkTest(models.Model):
    """In progress until it is signed. A zone's newest signed test decides whether the zone is verified."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="walk_tests")
    zone = models.SlugField()
    basis = models.JSONField()  # the set-up that was tested: see twin.walktests.basis
    started = models.DateTimeField(default=timezone.now)
    signed = models.DateTimeField(null=True)
    signed_by = models.CharField(max_length=150, blank=True)
    note = models.TextField(blank=True)
    lapse = models.CharField(max_length=20, blank=True)  # an event that ended its validity for good
    lapse_subject = models.CharField(max_length=150, blank=True)
    superseded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workshop", "zone"], condition=models.Q(signed=None), name="one_walk_test_in_progress"
            )
        ]

    def __str__(self) -> str:
        return f"{self.zone}, {self.started:%Y-%m-%d}"


class Step(models.Model):
    """One walk, or one spell of crouching or lying. The page sets its times, and the engine writes its record."""

    test = models.ForeignKey(WalkTest, models.CASCADE, related_name="steps")
    pose = models.CharField(max_length=10, choices=Pose.choices)
    starts = models.FloatField()  # Unix time
    ends = models.FloatField(db_index=True)
    record = models.JSONField(default=dict)  # see twin.walktests.following

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.test}: {self.pose}"
