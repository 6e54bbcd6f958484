"""The link to a PLC: the whole of its register map is written again and again, and its inputs are read."""

import threading
import time
from contextlib import suppress
from typing import Any

from twin.equipment import zones
from twin.equipment.diverter import Answer, Diverter
from twin.equipment.link import Errands, Link
from twin.equipment.modbus.device import Connection, Device
from twin.equipment.modbus.registers import Value
from twin.equipment.plc_inputs import PlcInputs
from twin.equipment.register_map import Row, stored_rows
from twin.outbox.models import Receiver
from vision.errors import InputError

CYCLE_S = 0.05
REWRITE_S = 0.25  # changed or not, so that a PLC that restarts, or clears what it has read, is told again
COUNTERS = ("heartbeat", "zone_pulse")
VOUCHING = (*COUNTERS, "answered")  # written last, and only when all else has been


class PlcLink(Link):
    def __init__(self, receiver: Receiver, errands: Errands) -> None:
        super().__init__(receiver, errands)
        self.rows = stored_rows(receiver.settings)
        self._workshop = receiver.workshop_id or 0
        self._device = Device(Connection.model_validate(receiver.settings))
        self._outputs = [row for row in self.rows if not row.meaning.inward]
        triggered = {row.subject for row in self.rows if row.signal == "trigger"}
        self.diverters = {
            row.subject: Diverter(triggered=row.subject in triggered, answer_s=receiver.settings["answer_s"])
            for row in self._outputs
            if row.meaning.about == "inspection"
        }
        self._turn = threading.Condition()  # guards the diverters
        self._woken = threading.Event()
        self._inputs = PlcInputs(self, self.rows, self.diverters, self._turn)
        self._reader = zones.ZoneReader()
        self._readings: dict[str, zones.Reading] = {}
        self._written: dict[Row, Value] = {}
        self._written_at = 0.0
        self._offered = self._taken = 0

    def run(self) -> None:
        zones.watchers[self._woken] = self._workshop
        super().run()

    def work(self) -> None:
        self._woken.wait(CYCLE_S)
        self._woken.clear()
        self._write()
        if self._inputs.read(self._device):
            self._woken.set()

    def show(self, station: str, answer: Answer, key: str | None, for_s: float) -> bool:
        """Put a verdict in a station's registers, and wait until the PLC has it. False if it is not wanted there."""
        now = time.monotonic()
        with self._turn:
            if self.down_since is not None:
                raise self.problem or InputError("The link is not connected yet.")
            if not self.diverters[station].offer(answer, key, now + for_s, now):
                return False
            self._offered = turn = self._offered + 1
            self._woken.set()
            # It is never offered twice: the PLC may have acted on a write whose answer was lost.
            return self._turn.wait_for(lambda: self._taken >= turn, for_s) and self.down_since is None

    def lose(self) -> None:
        self._written = {}
        self._inputs.lose()
        with self._turn:
            self._taken = self._offered
            self._turn.notify_all()

    def leave(self) -> None:
        """Nothing is left asserted. The heartbeat is left alone, as any change to it is a sign of life."""
        del zones.watchers[self._woken]
        with suppress(InputError):
            self._device.write({row.place: _blank(row) for row in self._outputs if row.signal != "heartbeat"})
        self._device.close()
        self.lose()

    def tend(self) -> None:
        self._inputs.tend()

    def values(self) -> list[dict[str, Any]]:
        known, readings = self._written | self._inputs.heard, self._readings
        return [
            {
                "value": known.get(row),
                "doubt": readings[row.subject].doubt if row.meaning.about == "zone" and row.subject in readings else "",
            }
            for row in self.rows
        ]

    def _write(self) -> None:
        sight, now = zones.newest_sight(self._workshop), time.monotonic()
        slugs = {row.subject for row in self._outputs if row.meaning.about == "zone"}
        self._readings = {slug: self._reader.read(sight, slug) for slug in slugs}
        said: dict[tuple[str, str], Value] = {("heartbeat", ""): sight.beat} if sight else {}
        for slug, reading in self._readings.items():
            said |= {(signal, slug): value for signal, value in reading.values(sight.beat if sight else 0).items()}
        with self._turn:
            turn = self._offered
            for slug, diverter in self.diverters.items():
                if overdue := diverter.expire(now):
                    self._inputs.note_overdue(overdue)
                said |= {(signal, slug): value for signal, value in diverter.values().items()}
        values = {row: _shaped(row, said[key]) for row in self._outputs if (key := (row.signal, row.subject)) in said}
        if values != self._written or now - self._written_at >= REWRITE_S:
            last = [row for row in values if row.signal in VOUCHING]
            self._device.write({row.place: value for row, value in values.items() if row.signal not in VOUCHING})
            self._device.write({row.place: values[row] for row in last})
            self._written, self._written_at = values, now
        with self._turn:
            self._taken = turn
            self._turn.notify_all()


def _shaped(row: Row, value: Value) -> Value:
    if isinstance(value, str):
        return value
    if row.format != "bit":
        return int(value)
    if row.meaning.coded:
        return int(value == row.number)
    return value % 2 if row.signal in COUNTERS else int(bool(value))


def _blank(row: Row) -> Value:
    unknown = zones.Reading("stopped").values(0)
    return "" if row.format == "text" else _shaped(row, unknown.get(row.signal, 0))
