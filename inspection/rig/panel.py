"""What an operator does. It all ends up in rows, which the rig's driver follows."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from inspection.quality import codes
from inspection.rig import scans
from inspection.rig.checks import camera_of, check_runnable, ready_status
from inspection.rig.models import Control, Mode, Rig, Scan, ScanPlan, Status
from inspection.rig.paths import Position
from inspection.rig.plans import teach
from twin.accounts.audit import Actor, actor_name, record
from vision.errors import InputError

LEASE = timedelta(seconds=2)  # a panel that has been silent for this long is lost


@transaction.atomic
def take_control(rig: Rig, actor: Actor) -> uuid.UUID:
    """Whatever the last operator had set going stays stopped."""
    control = _locked(rig)
    if control.left_s > 0:
        raise InputError("%(operator)s has control of this rig.", operator=control.operator)
    scans.hold_unattended(rig.scans.all())
    control.operator, control.panel, control.order = actor_name(actor), uuid.uuid4(), None
    control.until = timezone.now() + LEASE
    control.save()
    record(actor, gettext_noop("Control of a rig taken"), rig, workshop=rig.workshop)
    return control.panel


@transaction.atomic
def halt(rig: Rig, actor: Actor, *, abort: bool) -> None:
    """Stopping needs no control. A motion by hand ends; a scan is held, or ended."""
    Control.objects.filter(rig=rig).update(order=None)
    name = actor_name(actor)
    if not abort:
        scans.hold(rig.scans.all(), InputError("%(operator)s put it on hold.", operator=name))
    elif scans.stop(rig.scans.all(), InputError("%(operator)s aborted it.", operator=name)):
        record(actor, gettext_noop("Scan aborted"), rig, workshop=rig.workshop)


@dataclass(frozen=True)
class Panel:
    rig: Rig
    actor: Actor
    key: uuid.UUID | None

    def keep(self) -> None:
        """Control that has lapsed is not revived: the rig has stopped, and its operator has to see that."""
        now = timezone.now()
        own = Control.objects.filter(rig=self.rig, panel=self.key, operator=actor_name(self.actor), until__gt=now)
        if not (self.key and own.update(until=now + LEASE)):
            raise InputError("You do not have control of this rig.")

    @transaction.atomic
    def release(self) -> None:
        self.keep()
        Control.objects.filter(rig=self.rig).update(until=timezone.now(), panel=None, order=None)
        scans.hold_unattended(self.rig.scans.all())

    def home(self) -> None:
        with self._at_rest(homed=False):
            self._order(None)

    def jog(self, axis: int, distance_mm: float) -> None:
        """A step that would pass a soft limit ends at it."""
        with self._at_rest() as status:
            target, (least, most) = [status.x, status.y], self.rig.limits[axis]
            start = target[axis]
            target[axis] = round(min(max(start + distance_mm, least), most), 3)
            if not (target[axis] - start) * distance_mm > 0:
                raise InputError("The rig is at its soft limit.")
            self._order((target[0], target[1]))

    def teach(self, plan: ScanPlan) -> None:
        with self._at_rest() as status:
            teach(plan, (status.x, status.y), self.actor)

    def start(self, plan: ScanPlan, mode: Mode, part: str) -> Scan:
        layout, (station, camera) = plan.layout, camera_of(self.rig)
        check_runnable(self.rig, layout)
        layout.mm_per_px(camera.image_size)
        if not (part := codes.checked(part) or station.part):
            raise InputError("Enter the plate's id.")
        with self._at_rest():
            changes = {gettext_noop("part"): (None, part), gettext_noop("scan plan"): (None, plan.name)}
            record(self.actor, gettext_noop("Scan started"), self.rig, changes, self.rig.workshop)
            return self.rig.scans.create(
                plan_name=plan.name,
                geometry=plan.geometry,
                total=len(layout.stops),
                mode=mode,
                product=station.product,
                part=part,
                batch=station.batch,
                operator=actor_name(self.actor),
            )

    @transaction.atomic
    def resume(self) -> None:
        self.keep()
        if not scans.resume(self.rig.scans.all()):
            raise InputError("No scan is on hold.")

    @contextmanager
    def _at_rest(self, *, homed: bool = True) -> Iterator[Status]:
        with transaction.atomic():
            self.keep()
            check_idle(self.rig)
            yield ready_status(self.rig, homed=homed)

    def _order(self, target: Position | None) -> None:
        Control.objects.filter(rig=self.rig).update(order=uuid.uuid4(), target=target)


def check_idle(rig: Rig) -> None:
    """Call it in a transaction: nothing can be started until that ends."""
    if _locked(rig).order:
        raise InputError("The rig is still moving.")
    if rig.scans.filter(recorded=False).exists():
        raise InputError("A scan is under way. Let it finish, or abort it.")


def _locked(rig: Rig) -> Control:
    return Control.objects.select_for_update().get_or_create(rig=rig)[0]
