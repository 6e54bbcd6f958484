"""Moving a rig and waiting for it. Every wait ends as soon as the motion is no longer wanted, or safe."""

import math
import time
from collections.abc import Callable

from inspection.rig.axes import Axes, Reading
from inspection.rig.checks import fault_error
from inspection.rig.handshake import Command
from inspection.rig.models import Rig
from inspection.rig.paths import Position
from vision.errors import InputError

STEP_S = 0.05
PERMIT_S = 1.0  # should this thread hang, the rig stops
TAKE_WITHIN_S = 3.0
SPARE_S = 10.0
HOME_WITHIN_S = 180.0
ARRIVED_MM = 0.5
STILL_MM = 0.02


class Withdrawn(Exception):
    """Whoever asked for the motion has stopped it."""


class Motion:
    """``allowed`` says for how long the rig may go on moving. It gives 0 during a hold, and may raise Withdrawn."""

    def __init__(self, rig: Rig, axes: Axes, allowed: Callable[[], float]) -> None:
        self._rig, self._axes, self._allowed = rig, axes, allowed
        self._losses = axes.losses
        self._homing = False
        self._start = self._checked(homed=False).position
        self.clock_s = 0.0  # it stands still during a hold
        self.holds = 0

    def step(self) -> Reading:
        """Let a moment pass, or the whole of a hold."""
        while True:
            began, for_s = time.monotonic(), self._allowed()
            self._checked(homed=not self._homing)
            self._axes.permit(min(for_s, PERMIT_S))
            time.sleep(STEP_S)
            if for_s > 0:
                self.clock_s += min(time.monotonic() - began, PERMIT_S)
                return self._checked(homed=not self._homing)
            self.holds += 1

    def home(self) -> None:
        self._homing = True
        if not self.carry_out(Command.HOME, HOME_WITHIN_S).homed:
            raise InputError("The machine did not find its home.")

    def move(self, target: Position, feed: int) -> None:
        check_arrived(self.carry_out(Command.MOVE, self.time_to(target, feed), target, feed), target)

    def time_to(self, target: Position, feed: int) -> float:
        """Generous, as the machine's feed override may be turned down."""
        return SPARE_S + 4 * 60 * math.dist(self._checked(homed=True).position, target) / feed

    def carry_out(self, command: Command, within_s: float, target: Position = (0, 0), feed: int = 0) -> Reading:
        self.step()
        sequence, began = self._axes.command(command, target, feed), self.clock_s
        while (reading := self.step()).done != sequence or reading.moving:
            if reading.taken != sequence and self.clock_s - began > TAKE_WITHIN_S:
                raise InputError("The PLC did not take the command.")
            if self.clock_s - began > within_s:
                raise InputError("The machine did not finish its move in time.")
        return reading

    def settle(self) -> Reading:
        """Wait until it has been still for the rig's settling time."""
        first, since, holds = self.step(), self.clock_s, self.holds
        deadline = since + self._rig.settle_s + SPARE_S
        while self.clock_s - since < self._rig.settle_s or first.moving:
            reading = self.step()
            if first.moving or has_moved(first, reading) or holds != self.holds:
                first, since, holds = reading, self.clock_s, self.holds
            if self.clock_s > deadline:
                raise InputError("The machine does not come to rest.")
        return first

    def _checked(self, *, homed: bool) -> Reading:
        reading = self._axes.reading
        if reading is None or self._axes.losses != self._losses:
            raise InputError("The link to the PLC was lost.")
        if reading.fault:
            raise fault_error(reading.fault)
        if homed and not reading.homed:
            raise InputError("The machine is no longer homed.")
        if homed:  # its home may lie outside the limits, and it may always come in from there
            for value, start, (least, most) in zip(reading.position, self._start, self._rig.limits, strict=True):
                if not min(least, start) - ARRIVED_MM <= value <= max(most, start) + ARRIVED_MM:
                    raise InputError("The machine went past a soft limit.")
        return reading


def has_moved(before: Reading, after: Reading) -> bool:
    return after.moving or math.dist(before.position, after.position) > STILL_MM


def check_arrived(reading: Reading, target: Position) -> None:
    if math.dist(reading.position, target) > ARRIVED_MM:
        raise InputError(
            "The machine stopped at %(found)s instead of %(wanted)s.",
            found="X {:g} Y {:g}".format(*reading.position),
            wanted="X {:g} Y {:g}".format(*target),
        )
