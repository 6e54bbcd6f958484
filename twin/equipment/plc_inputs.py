"""Reading a PLC's inputs, and passing on what has changed."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.utils import timezone

from twin.equipment.diverter import Answer, Diverter, Request
from twin.equipment.inputs import hold, take_operation, take_part, take_trigger
from twin.equipment.link import Link
from twin.equipment.modbus.device import Device
from twin.equipment.modbus.registers import Value
from twin.equipment.models import Trigger
from twin.equipment.register_map import Row, operation_named
from twin.layout.models import Workshop
from vision.errors import InputError

OPERATION_LASTS_S = 5.0  # so a lost PLC's zone has its strictest limits by then, even if the twin died with it
REPEAT_S = 1.5


class PlcInputs:
    def __init__(
        self, link: Link, rows: Sequence[Row], diverters: dict[str, Diverter], turn: threading.Condition
    ) -> None:
        self.heard: dict[Row, Value] = {}
        self._link, self._diverters, self._turn = link, diverters, turn
        self._triggers = [row for row in rows if row.signal == "trigger"]
        self._others = [row for row in rows if row.meaning.inward and row.signal != "trigger"]
        self._parts: dict[str, str] = {}
        self._operations: dict[str, tuple[str | None, float]] = {}  # by zone, with when it was passed on
        self._unclaimed = {row.zone for row in rows if row.signal == "operation"}

    def read(self, device: Device) -> bool:
        """Whether a trigger has changed. Those are read first, so that the part's id is never the older of the two."""
        values = device.read(row.place for row in self._triggers) | device.read(row.place for row in self._others)
        before, self.heard = self.heard, {row: values[row.place] for row in (*self._triggers, *self._others)}
        now = time.monotonic()
        self._follow_parts({row.subject: str(self.heard[row] or "") for row in self._others if row.signal == "part"})
        self._follow_operations(now)
        with self._turn:
            for row in self._triggers:
                part = self._parts.get(row.subject, "")
                if request := self._diverters[row.subject].hear(int(self.heard[row]), part, now):
                    self._link.post(partial(self._take, self._trigger(row.subject, request, now), request))
        return any(before.get(row) != self.heard[row] for row in self._triggers)

    def lose(self) -> None:
        self.heard, self._operations = {}, {}
        self._follow_parts(dict.fromkeys(self._parts, ""))
        with self._turn:
            for diverter in self._diverters.values():
                diverter.lose()

    def note_overdue(self, request: Request) -> None:
        self._link.post(lambda: hold(Trigger.objects.filter(key=request.key)))

    def tend(self) -> None:
        """A PLC that has never been reached has said nothing that could go stale, so its silence is stated."""
        if self._unclaimed and self._link.problem:
            zones, self._unclaimed = self._unclaimed, set()
            for zone in zones:
                self._link.post(partial(self._name, zone, None))

    def _follow_parts(self, parts: dict[str, str]) -> None:
        for station, part in parts.items():
            if part != self._parts.get(station):
                self._link.post(partial(self._place, station, part))
        self._parts = parts

    def _follow_operations(self, now: float) -> None:
        by_zone = defaultdict(list)
        for row in self._others:
            if row.signal == "operation":
                by_zone[row.zone].append((row, int(self.heard[row])))
        for zone, rows in by_zone.items():
            named, last = operation_named(rows), self._operations.get(zone)
            if last is None or last[0] != named or now - last[1] >= REPEAT_S:
                self._operations[zone] = (named, now)
                self._link.post(partial(self._name, zone, named, now))
        self._unclaimed = set()

    def _trigger(self, station: str, request: Request, now: float) -> Trigger:
        created = timezone.now()
        return Trigger(
            key=request.key,
            workshop_id=self._link.receiver.workshop_id,
            link=self._link.receiver,
            station=station,
            reference=str(request.number),
            part=request.part,
            created=created,
            act_by=created + timedelta(seconds=request.until - now),
        )

    # The rest are errands, and run in the keeper's thread.

    def _workshop(self) -> Workshop:
        return Workshop.objects.get(receiver=self._link.receiver)

    def _name(self, zone: str, operation: str | None, heard_at: float = 0.0) -> None:
        left_s = heard_at + OPERATION_LASTS_S - time.monotonic()
        take_operation(self._link.receiver, self._workshop(), zone, operation if left_s > 0 else None, left_s)

    def _place(self, station: str, part: str) -> None:
        take_part(self._workshop(), station, part)

    def _take(self, trigger: Trigger, request: Request) -> None:
        unseen = InputError("The trigger was raised while the link was down, so its part may have moved on.")
        take_trigger(trigger, unseen if request.found_raised else None)
        if trigger.route:
            with self._turn:
                answer = Answer(trigger.route, part=trigger.part)
                self._diverters[trigger.station].offer(answer, str(trigger.key), request.until, time.monotonic())
