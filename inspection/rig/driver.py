"""A thread for each rig, which does what its rows ask for and writes down what the machine says."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db import connection
from django.utils import timezone

from inspection.rig import scans
from inspection.rig.axes import Axes
from inspection.rig.handshake import Command
from inspection.rig.models import UNDER_WAY, Control, Rig, Scan, State, Status
from inspection.rig.motion import Motion, Withdrawn
from inspection.rig.scanning import run_scan
from twin.equipment.modbus.device import Connection
from twin.live.failures import contained
from twin.outbox.models import stored_problem
from vision.errors import InputError

ATTENDED_S = 0.05
UNATTENDED_S = 0.4
REPORT_EVERY_S = (0.15, 1.0)  # while what the machine says is changing, and otherwise
LONGEST_HOLD = timedelta(minutes=15)  # by then it may not be the same plate


class Driver(threading.Thread):
    def __init__(self, rig: Rig, address: Connection) -> None:
        super().__init__(name=f"driver-{rig.pk}", daemon=True)
        self.rig = rig
        self.axes = Axes(rig.name, address, rig.first_register)
        self.dismissed = threading.Event()
        self._failure: InputError | None = None
        self._reported: dict[str, object] = {}
        self._reported_at = 0.0

    def run(self) -> None:
        self.axes.start()
        clean = False
        while not self.dismissed.is_set():
            wait_s = UNATTENDED_S
            with contained(f"The driver of the rig {self.rig.name!r}"):
                was_clean, clean = clean, False
                if not was_clean:  # what a driver has broken off is never taken up again
                    self._clear()
                wait_s, clean = self._round(), True
            self.dismissed.wait(wait_s)
        self.axes.dismissed.set()
        self.axes.join()
        connection.close()

    def _clear(self) -> None:
        Control.objects.filter(rig=self.rig).update(order=None)
        scans.stop_interrupted(self.rig.scans.all())

    def _round(self) -> float:
        self._report()
        control = Control.objects.filter(rig=self.rig).first()
        if scan := self.rig.scans.filter(recorded=False).first():
            self._scan(scan)
        elif control and control.order:
            self._obey(control)
        return ATTENDED_S if control and control.left_s > 0 else UNATTENDED_S

    def _obey(self, control: Control) -> None:
        def act(motion: Motion) -> None:
            motion.move(tuple(control.target), self.rig.jog_feed) if control.target else motion.home()

        self._failure = None
        self._failure = self._drive(act, partial(self._allowed_by_hand, control))
        self._report(at_once=True)  # before the panel can step on from the old position
        Control.objects.filter(rig=self.rig, order=control.order).update(order=None)

    def _scan(self, scan: Scan) -> None:
        row, self._failure = self.rig.scans.filter(pk=scan.pk), None
        if scan.state in UNDER_WAY:

            def act(motion: Motion) -> None:
                run_scan(scan, motion)
                scans.finish(row)

            failure = self._drive(act, partial(self._allowed_to_scan, scan))
            scans.stop(row, failure or InputError("The twin stopped during the scan."))
        self._report(at_once=True)
        scans.record(row.get())

    def _drive(self, act: Callable[[Motion], None], allowed: Callable[[], float]) -> InputError | None:
        try:
            act(Motion(self.rig, self.axes, allowed))
        except Withdrawn:
            pass
        except InputError as error:
            return error
        finally:
            self.axes.permit(0)
            self.axes.command(Command.STOP)
        return None

    def _allowed_by_hand(self, asked: Control) -> float:
        self._report()
        left_s = control.left_s if (control := Control.objects.filter(order=asked.order).first()) else 0
        if left_s <= 0 or self.dismissed.is_set():
            raise Withdrawn
        return left_s

    def _allowed_to_scan(self, scan: Scan) -> float:
        self._report()
        row = self.rig.scans.filter(pk=scan.pk)
        state, changed = row.values_list("state", "changed").get()
        if state not in UNDER_WAY or self.dismissed.is_set():
            raise Withdrawn
        if state == State.HELD:
            if timezone.now() - changed > LONGEST_HOLD:
                raise InputError("It was on hold for too long.")
            return 0
        if (left_s := Control.objects.get(rig=self.rig).left_s) <= 0:
            self.axes.permit(0)
            scans.hold_unattended(row)
        return left_s

    def _report(self, *, at_once: bool = False) -> None:
        reading, now = self.axes.reading, time.monotonic()
        status: dict[str, object] = {"connected": reading is not None}
        status["problem"] = stored_problem(self._failure if reading else self.axes.problem)
        if reading:
            status |= {"homed": reading.homed, "moving": reading.moving, "fault": reading.fault}
            status |= dict(zip("xy", reading.position, strict=True))
        if at_once or now - self._reported_at >= REPORT_EVERY_S[status == self._reported]:
            if not Status.objects.filter(rig=self.rig).update(seen=timezone.now(), **status):
                Status.objects.create(rig=self.rig, **status)
            self._reported, self._reported_at = status, now
