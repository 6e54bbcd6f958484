"""The PLC's side of the rig's handshake, and the axes that it moves. Time is passed in."""

import math
import re
from collections.abc import Callable, Mapping

from inspection.rig.handshake import MICRONS, WATCHDOG_S, Command
from inspection.rig.paths import Position
from twin.equipment.signals import LAST_COUNT

TRAVEL_MM = (500.0, 400.0)
PARKED = (60.0, 40.0)
HOME = (0.0, 0.0)
HOMING_FEED = 6000
OVERTRAVEL, NOT_HOMED = 1, 2
MOVE = re.compile(r"^G1 X(\S+) Y(\S+) F(\S+)$", re.MULTILINE)


class Machine:
    """``program`` gives the G-code that is loaded."""

    def __init__(self, program: Callable[[], str] = str, watchdog_s: float = WATCHDOG_S) -> None:
        self.position = PARKED
        self.homed = False
        self.fault = 0
        self.program = program
        self._watchdog_s = watchdog_s
        self._beat, self._beat_at, self._now = 0, -math.inf, math.inf
        self._armed = False  # after a start or a silence, it takes no command before a stop
        self._alive = self._taken = self._done = self._stop = 0
        self._command = Command.STOP
        self._goal: tuple[Position, float] | None = None
        self._ahead: list[tuple[Position, float]] = []

    def cycle(self, told: Mapping[str, int], now: float) -> dict[str, int]:
        passed_s, self._now = max(0.0, now - self._now), now
        if told["heartbeat"] != self._beat:
            self._beat, self._beat_at = told["heartbeat"], now
        if now - self._beat_at > self._watchdog_s:
            self._armed, self._taken, self._goal, self._ahead, self._stop = False, 0, None, [], 0
        elif told["sequence"] != self._taken and (self._armed or told["command"] == Command.STOP):
            self._take(told)
        moving = bool(self._goal and told["enable"] and not self.fault)
        if moving:
            self._advance(passed_s)
        self._alive = self._alive % LAST_COUNT + 1
        x, y = (round(side * MICRONS) for side in self.position)
        state = {"alive": self._alive, "homed": self.homed, "x": x, "y": y, "moving": moving and bool(self._goal)}
        return state | {
            "fault": self.fault,
            "stop": 0 if self._goal else self._stop,
            "taken": self._taken,
            "done": self._done,
        }

    def _take(self, told: Mapping[str, int]) -> None:
        self._armed, self._taken, self._command, self._goal = True, told["sequence"], Command(told["command"]), None
        if self._command != Command.CONTINUE:
            self._ahead, self._stop = [], 0
        if self._command == Command.HOME:
            self.homed, self._goal = False, (HOME, HOMING_FEED)
        elif self._command == Command.STOP:
            self.fault = 0 if self.fault in (OVERTRAVEL, NOT_HOMED) else self.fault
        elif not self.homed:
            self.fault = NOT_HOMED
        elif self._command == Command.MOVE:
            self._goal = (told["target_x"] / MICRONS, told["target_y"] / MICRONS), told["feed"]
        else:
            if self._command == Command.RUN:
                self._ahead = [((float(x), float(y)), float(feed)) for x, y, feed in MOVE.findall(self.program())]
            self._goal, self._stop = (self._ahead.pop(0), self._stop + 1) if self._ahead else (None, 0)
        if self._goal is None:
            self._done = self._taken

    def _advance(self, passed_s: float) -> None:
        assert self._goal
        (target, feed), (x, y) = self._goal, self.position
        share = min(1.0, feed / 60 * passed_s / max(math.dist(target, self.position), 1e-9))
        ahead = x + (target[0] - x) * share, y + (target[1] - y) * share
        if not all(-1e-6 <= side <= travel + 1e-6 for side, travel in zip(ahead, TRAVEL_MM, strict=True)):
            self.fault = OVERTRAVEL
        elif share < 1:
            self.position = ahead
        else:
            self.position, self._goal, self._done = target, None, self._taken
            self.homed |= self._command == Command.HOME
