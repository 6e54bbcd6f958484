from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop
from twin.registry.models import Slot, Task, Version

PERSON = "person"


class Reason(models.TextChoices):
    """Why a frame was kept, or is asked about."""

    REPORTED = "reported", _("Reported as wrong")
    FALSE_ALARM = "false_alarm", _("False alarm")
    SUSPECT = "suspect", _("Motionless suspect")
    TEACHER = "teacher", _("The teacher disagrees")
    OTHER_CAMERA = "other_camera", _("Another camera disagrees")
    DOUBT = "doubt", _("Doubtful score")
    WALK_TEST = "walk_test", _("Walk test")
    HOURLY = "hourly", _("Hourly sample")
    SPOT_CHECK = "spot_check", _("Spot check")
    COMMISSIONING = "commissioning", _("For fitting a camera")


def slot_of(workshop: Workshop) -> Slot:
    return Slot(workshop, Task.PEOPLE)


def _between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Tuning(models.Model):
    """How a workshop's person detector learns."""

    workshop = models.OneToOneField(Workshop, models.CASCADE, related_name="+")
    fit_automatically = models.BooleanField(_("Fit each new camera automatically"), default=True)
    audit_percent = models.FloatField(
        _("Processor time for spot checks (percent of one core)"), default=3, validators=_between(0, 100)
    )
    hourly_samples = models.BooleanField(_("Keep one frame from each camera in each working hour"), default=True)
    suspect_frames = models.PositiveIntegerField(_("Frames in a cycle"), default=30, validators=_between(5, 600))
    suspect_px = models.FloatField(_("Within (pixels)"), default=4, validators=_between(0.5, 100))
    suspect_percent = models.FloatField(_("In at least (percent of frames)"), default=60, validators=_between(10, 100))
    audit_after = models.DateTimeField(null=True, editable=False)  # when the teacher's last work has been paid for

    def __str__(self) -> str:
        return str(self.workshop)

    @classmethod
    def of(cls, workshop: Workshop) -> "Tuning":
        """The teacher is a download and takes processor time, so in a simulated workshop it waits to be asked."""
        quiet = {"fit_automatically": False, "audit_percent": 0} if workshop.plan.simulated else {}
        return cls.objects.filter(workshop=workshop).first() or cls(workshop=workshop, **quiet)


class Commission(models.Model):
    """The collecting of one camera's frames, up to the booking of the run that fits the detector to them."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="commissions")
    camera = models.SlugField(db_index=False)
    began = models.DateTimeField(default=timezone.now)
    hurry_until = models.DateTimeField(null=True)  # someone waits: collect quickly until then, and train at once
    hurried_by = models.CharField(max_length=150, blank=True)
    fell_short = models.BooleanField(default=False)  # the last hurry found too few people
    booked = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workshop", "camera"], name="one_commission_a_camera")]

    def __str__(self) -> str:
        return self.camera


class SpotCheck(models.Model):
    """What the teacher and the live detector made of one frame."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="spot_checks", db_index=False)
    camera = models.SlugField(db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    taken = models.DateTimeField()
    people = models.PositiveIntegerField()  # by the teacher
    found = models.PositiveIntegerField()  # of those, by the detector
    extra = models.PositiveIntegerField()  # the detector's other boxes

    class Meta:
        ordering = ["-taken"]
        constraints = [models.UniqueConstraint(fields=["workshop", "camera", "taken"], name="one_check_a_frame")]

    def __str__(self) -> str:
        return f"{self.camera} at {self.taken}"


class TeacherTrial(models.Model):
    """The last attempt to load a teacher."""

    name = models.CharField(max_length=500, unique=True)
    works = models.BooleanField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
