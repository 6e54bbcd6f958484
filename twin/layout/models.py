from functools import lru_cache
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from twin.accounts.models import Token
from twin.plan.workshop import Plan


class Installation(models.Model):
    """One row, which tells this database from every other. See ``twin.layout.installation``."""

    key = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.key


class Workshop(models.Model):
    """Change one only through ``twin.layout.plans``: the columns after the slug mirror its newest plan."""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64)
    version = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64)
    imported_digest = models.CharField(max_length=64, blank=True)  # of the file that it was last imported from

    class Meta:
        ordering = ["name", "slug"]

    def __str__(self) -> str:
        return self.name

    @property
    def plan(self) -> Plan:
        return stored_plan(self.digest)

    @property
    def tzinfo(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class PlanVersion(models.Model):
    """A plan as it stood from ``valid_from`` until the next version. Never changed."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    valid_from = models.DateTimeField(default=timezone.now)
    valid_until = models.DateTimeField(null=True)
    document = models.TextField()
    digest = models.CharField(max_length=64, db_index=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["workshop", "number"], name="one_plan_a_version")]

    def __str__(self) -> str:
        return f"{self.workshop} v{self.number}"

    @property
    def plan(self) -> Plan:
        return stored_plan(self.digest)


class CameraLink(models.Model):
    """What a plan leaves out about a camera: where its video comes from and which edge watches it."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="camera_links")
    slug = models.SlugField()
    source = models.TextField(blank=True)  # secret: it may hold a password. Blank: an outside detector feeds it
    reference = models.CharField(max_length=64, blank=True)  # the version of the picture taken at calibration
    token = models.ForeignKey(Token, models.SET_NULL, null=True, related_name="camera_links")  # None: serve's own edge

    class Meta:
        ordering = ["workshop_id", "slug"]
        constraints = [models.UniqueConstraint(fields=["workshop", "slug"], name="one_link_a_camera")]

    def __str__(self) -> str:
        return f"{self.workshop.slug}/{self.slug}"


@lru_cache(maxsize=256)
def stored_plan(digest: str) -> Plan:
    """Keyed by content, so the cache can never be out of date."""
    return Plan.model_validate_json(PlanVersion.objects.filter(digest=digest).values_list("document", flat=True)[0])
