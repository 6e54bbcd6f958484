from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.quality.models import Product, Record
from inspection.quality.models.choices import CODE_LENGTH
from inspection.quality.models.products import station_name
from inspection.rig.paths import Layout, Position
from twin.layout.models import Workshop
from twin.outbox.models import Fallible


class Rig(models.Model):
    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="rigs", db_index=False)
    station = models.SlugField(db_index=False)  # the inspection station whose camera it carries
    name = models.CharField(max_length=100)
    connection = models.JSONField(default=dict)  # a twin.equipment.modbus.device.Connection
    simulated = models.BooleanField(default=False)  # then the simulator says where its PLC is, at every start
    first_register = models.PositiveIntegerField(default=0)
    x_min = models.FloatField(default=0)
    x_max = models.FloatField()
    y_min = models.FloatField(default=0)
    y_max = models.FloatField()
    max_feed = models.PositiveIntegerField(default=6000)  # mm/min
    jog_feed = models.PositiveIntegerField(default=1500)
    settle_s = models.FloatField(default=0.5)
    y_up = models.BooleanField(default=True)  # in the camera's picture
    stop_code = models.PositiveSmallIntegerField(default=0)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["workshop", "station"], name="one_rig_a_station")]

    def __str__(self) -> str:
        return self.name

    @property
    def station_name(self) -> str:
        return station_name(self.workshop, self.station)

    @property
    def limits(self) -> tuple[Position, Position]:
        """Least and most, for each axis."""
        return (self.x_min, self.x_max), (self.y_min, self.y_max)


class Control(models.Model):
    """Who operates a rig, and the one motion by hand that they want. Without an order or a scan, it stands still."""

    rig = models.OneToOneField(Rig, models.CASCADE, primary_key=True, related_name="control")
    operator = models.CharField(max_length=150, blank=True)
    panel = models.UUIDField(null=True)  # known only to the one page that has control
    until = models.DateTimeField(default=timezone.now)
    order = models.UUIDField(null=True)
    target = models.JSONField(null=True)  # of the order; none is home

    def __str__(self) -> str:
        return self.operator

    @property
    def left_s(self) -> float:
        return (self.until - timezone.now()).total_seconds()


class Status(Fallible):
    """What the machine last said. The problem is its link's, or else why its last motion by hand failed."""

    rig = models.OneToOneField(Rig, models.CASCADE, primary_key=True, related_name="status")
    seen = models.DateTimeField(default=timezone.now)
    connected = models.BooleanField(default=False)
    homed = models.BooleanField(default=False)
    moving = models.BooleanField(default=False)
    fault = models.PositiveIntegerField(default=0)
    x = models.FloatField(default=0)
    y = models.FloatField(default=0)

    def __str__(self) -> str:
        return str(self.rig)


class ScanPlan(models.Model):
    rig = models.ForeignKey(Rig, models.CASCADE, related_name="plans")
    name = models.CharField(max_length=100)
    geometry = models.JSONField()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def layout(self) -> Layout:
        return Layout.model_validate(self.geometry)


class Mode(models.TextChoices):
    POSITIONS = "positions", _("The twin sends each position")
    PROGRAM = "program", _("The machine runs the downloaded program")


class State(models.TextChoices):
    RUNNING = "running", _("Scanning")
    HELD = "held", _("On hold")
    FINISHED = "finished", _("Finished")
    STOPPED = "stopped", _("Not finished")


UNDER_WAY = (State.RUNNING, State.HELD)


class Scan(Fallible):
    """It has its own copy of the plan, which may be edited meanwhile."""

    rig = models.ForeignKey(Rig, models.CASCADE, related_name="scans")
    plan_name = models.CharField(max_length=100)
    geometry = models.JSONField()
    mode = models.CharField(max_length=10, choices=Mode)
    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+")
    part = models.CharField(max_length=CODE_LENGTH)
    batch = models.CharField(max_length=CODE_LENGTH, blank=True)
    operator = models.CharField(max_length=150)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    started = models.DateTimeField(default=timezone.now)
    changed = models.DateTimeField(default=timezone.now)  # its state
    total = models.PositiveIntegerField()  # stops
    recorded = models.BooleanField(default=False)
    record = models.ForeignKey(Record, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["rig"], condition=models.Q(recorded=False), name="one_open_scan")
        ]

    def __str__(self) -> str:
        return self.part

    @property
    def layout(self) -> Layout:
        return Layout.model_validate(self.geometry)


class Stop(models.Model):
    scan = models.ForeignKey(Scan, models.CASCADE, related_name="stops", db_index=False)
    number = models.PositiveIntegerField()  # from 1
    tile = models.JSONField()  # an inspection.quality.scans.Tile

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["scan", "number"], name="one_tile_a_stop")]

    def __str__(self) -> str:
        return f"{self.scan} {self.number}"
