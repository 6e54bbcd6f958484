"""The link to a rig's PLC. Motion is enabled only while someone keeps permitting it."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from inspection.rig.handshake import FROM_PLC, MICRONS, TO_PLC, WATCHDOG_S, Command, moved
from inspection.rig.paths import Position
from twin.equipment.modbus.device import Connection, Device
from twin.equipment.persistent import Persistent
from twin.equipment.signals import LAST_COUNT
from vision.errors import InputError

BUSY_CYCLE_S = 0.05
IDLE_CYCLE_S = 0.2


@dataclass(frozen=True)
class Reading:
    position: Position
    homed: bool
    moving: bool
    fault: int
    stop: int  # at which the program waits; 0 at none
    taken: int
    done: int


class Axes(Persistent):
    def __init__(self, name: str, connection: Connection, first_register: int) -> None:
        super().__init__(f"Rig {name!r}")
        self.reading: Reading | None = None  # None until the PLC is heard, alive, and told to stop
        self.losses = 0
        self._device = Device(connection)
        self._to, self._from = moved(TO_PLC, first_register), moved(FROM_PLC, first_register)
        self._lock, self._woken = threading.Lock(), threading.Event()
        self._order = {"command": 0, "target_x": 0, "target_y": 0, "feed": 0, "sequence": 0}
        self._permitted_until = 0.0
        self._beat = 0
        self._alive: tuple[int, float] | None = None  # the PLC's heartbeat, and when it last changed
        self._beating = False

    def permit(self, for_s: float) -> None:
        now = time.monotonic()
        changes = (for_s > 0) != (self._permitted_until > now)
        self._permitted_until = now + for_s
        if changes:
            self._woken.set()

    def command(self, command: Command, target: Position = (0, 0), feed: int = 0) -> int:
        """It takes the place of any other. Gives the number that the PLC will repeat."""
        x, y = (round(side * MICRONS) for side in target)
        with self._lock:
            sequence = self._order["sequence"] % LAST_COUNT + 1
            self._order = {"command": command, "target_x": x, "target_y": y, "feed": feed, "sequence": sequence}
        self._woken.set()
        return sequence

    def work(self) -> None:
        self._woken.wait(BUSY_CYCLE_S if self._permitted_until > time.monotonic() else IDLE_CYCLE_S)
        self._woken.clear()
        values = self._device.read(self._from.values())
        said = {name: int(values[place]) for name, place in self._from.items()}
        if self.reading is None:  # nothing that was ordered before a loss or a restart may go on
            with self._lock:
                self._order = dict.fromkeys(self._order, 0) | {"sequence": said["taken"] % LAST_COUNT + 1}
        self._check_alive(said["alive"])
        self._write(enable=self.reading is not None and self._permitted_until > time.monotonic())
        if self._beating:
            position = said["x"] / MICRONS, said["y"] / MICRONS
            flags = bool(said["homed"]), bool(said["moving"])
            self.reading = Reading(position, *flags, said["fault"], said["stop"], said["taken"], said["done"])
        elif self.problem:  # it is not over until the PLC has shown a sign of life
            raise self.problem.with_traceback(None)

    def lose(self) -> None:
        if self.reading:
            self.losses += 1
        self.reading, self._beating, self._permitted_until = None, False, -math.inf

    def leave(self) -> None:
        self.command(Command.STOP)
        with suppress(InputError):
            self._write(enable=False)
        self._device.close()
        self.lose()

    def _check_alive(self, beat: int) -> None:
        """A PLC whose program has stopped often goes on answering, with the position that it last wrote."""
        now = time.monotonic()
        if self._alive is None or self._alive[0] != beat:
            self._beating, self._alive = self._alive is not None, (beat, now)
        elif now - self._alive[1] > WATCHDOG_S:
            self._write(enable=False)
            raise InputError("The PLC answers, but its heartbeat does not change. Is its program running?")

    def _write(self, *, enable: bool) -> None:
        self._beat = self._beat % LAST_COUNT + 1
        values = self._order | {"heartbeat": self._beat, "enable": int(enable)}
        self._device.write({self._to[name]: value for name, value in values.items()})
