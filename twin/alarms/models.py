import uuid
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop

MAX_NOTE = 2000
MAX_REASON = 500
MAX_SHELF_MINUTES = 24 * 60


class Kind(models.TextChoices):
    MAX_PEOPLE = "max_people", _("Too many people")
    DENSITY = "density", _("Too dense")
    NO_ENTRY = "no_entry", _("Entry forbidden")
    LONE_WORKING = "lone_working", _("Working alone")
    STAY = "stay", _("Stayed too long")
    CROWD = "crowd", _("Crowding")
    UNSEEN = "unseen", _("Zone cannot be seen")
    CAMERA = "camera", _("Camera fault")
    RECALIBRATE = "recalibrate", _("Camera needs recalibrating")
    MISSES_PEOPLE = "misses_people", _("Camera misses people")
    STEP_SKIPPED = "step_skipped", _("Step skipped")
    STEP_ORDER = "step_order", _("Step out of order")
    STEP_OVERLONG = "step_overlong", _("Step takes too long")
    STEP_FORBIDDEN = "step_forbidden", _("Forbidden action")
    OUT_OF_CONTROL = "out_of_control", _("Process out of control")
    EQUIPMENT = "equipment", _("Equipment fault")
    STORAGE = "storage", _("Disk nearly full")


ZONE_KINDS = (Kind.MAX_PEOPLE, Kind.DENSITY, Kind.NO_ENTRY, Kind.LONE_WORKING, Kind.STAY)  # the subject is a zone
FAULT_KINDS = (Kind.UNSEEN, Kind.CAMERA)  # one alarm for all that failed together
STEP_KINDS = (Kind.STEP_SKIPPED, Kind.STEP_ORDER, Kind.STEP_OVERLONG, Kind.STEP_FORBIDDEN)
PRODUCTION_KINDS = (*STEP_KINDS, Kind.OUT_OF_CONTROL, Kind.EQUIPMENT, Kind.STORAGE)  # nothing to do with people
RAISED_KINDS = (Kind.MISSES_PEOPLE, *PRODUCTION_KINDS)  # opened and closed by other apps, not by the engine


class Alarm(models.Model):
    """Names are copied in, so that an alarm outlives its zone and its people's accounts."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="alarms", db_index=False)
    key = models.UUIDField(default=uuid.uuid4, unique=True)  # made before the row, so that saving twice is harmless
    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.SlugField(blank=True, db_index=False)  # a zone, crowd rule or camera; blank when several failed
    name = models.CharField(max_length=250)
    operation = models.CharField(max_length=100, blank=True)
    opened = models.DateTimeField(default=timezone.now)
    closed = models.DateTimeField(null=True, blank=True)
    limit = models.FloatField(null=True, blank=True)  # people, people/m² or seconds, by kind
    peak = models.FloatField(null=True, blank=True)
    x = models.FloatField(null=True, blank=True)
    y = models.FloatField(null=True, blank=True)
    faults = models.JSONField(default=list, blank=True)  # of twin.alarms.episodes.Fault
    recording = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    about = models.CharField(max_length=100, blank=True)  # tells a subject's raised alarms apart: a step, say
    detail = models.JSONField(default=dict, blank=True)  # what a raised alarm says, by language
    link = models.CharField(max_length=500, blank=True)  # the path of the page that tells more
    cameras = models.JSONField(default=list, blank=True)  # those whose pictures a raised alarm keeps

    shelved = models.BooleanField(default=False)
    announced = models.DateTimeField(null=True, blank=True)  # never, if it was shelved from start to end
    escalated = models.DateTimeField(null=True, blank=True)
    acknowledged = models.DateTimeField(null=True, blank=True)
    acknowledged_by = models.CharField(max_length=150, blank=True)
    note = models.TextField(blank=True)
    false_alarm = models.BooleanField(default=False)
    false_by = models.CharField(max_length=150, blank=True)
    false_note = models.TextField(blank=True)

    class Meta:
        ordering = ["-opened", "-id"]
        indexes = [
            models.Index(fields=["workshop", "opened"]),
            models.Index(fields=["workshop"], condition=models.Q(closed=None), name="open_alarms"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["workshop", "kind", "subject", "about"],
                condition=models.Q(closed=None, kind__in=[kind.value for kind in RAISED_KINDS]),
                name="raised_once",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return gettext("%(kind)s: %(name)s") % {"kind": self.get_kind_display(), "name": self.name}

    @property
    def duration_s(self) -> float:
        return max(((self.closed or timezone.now()) - self.opened).total_seconds(), 0.0)

    @property
    def causes(self) -> list[str]:
        """What a shelf must cover to silence this alarm."""
        faults: list[dict[str, Any]] = [fault for fault in self.faults if not fault["over"]] or self.faults
        return [f"{fault['kind']}:{fault['slug']}" for fault in faults] or [f"{self.kind}:{self.subject}"]


class Evidence(models.Model):
    """A camera's picture during an alarm. Heads are blurred before it is stored."""

    alarm = models.ForeignKey(Alarm, models.CASCADE, related_name="evidence")
    camera = models.CharField(max_length=100)
    camera_slug = models.SlugField(blank=True, db_index=False)
    taken = models.DateTimeField(db_index=True)
    at_peak = models.BooleanField(default=False)
    blurred = models.BooleanField()
    jpeg = models.BinaryField()

    class Meta:
        ordering = ["at_peak", "camera", "id"]

    def __str__(self) -> str:
        return f"{self.camera} at {self.taken}"


class Shelf(models.Model):
    """Until it ends, alarms with these causes are recorded but call no one."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="shelves")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=250)
    causes = models.JSONField()
    reason = models.CharField(max_length=MAX_REASON)
    by = models.CharField(max_length=150)
    created = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField(db_index=True)

    class Meta:
        ordering = ["until"]

    def __str__(self) -> str:
        return gettext("%(kind)s: %(name)s") % {"kind": self.get_kind_display(), "name": self.name}
