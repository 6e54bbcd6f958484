"""One station's side of the trigger handshake, and the verdict that its registers show. Time is passed in."""

import uuid
from dataclasses import dataclass

from twin.equipment.modbus.registers import Value
from twin.equipment.signals import LAST_COUNT, ROUTES, VERDICTS


@dataclass(frozen=True)
class Answer:
    route: str
    verdict: str = ""
    part: str = ""


@dataclass(frozen=True)
class Request:
    key: uuid.UUID
    number: int
    part: str
    until: float
    found_raised: bool  # it was raised while no one was reading, so its part may be gone


class Diverter:
    """With a trigger, it shows only the answer to the present one; without, each verdict while its part is there."""

    def __init__(self, *, triggered: bool, answer_s: float) -> None:
        self.triggered, self._answer_s = triggered, answer_s
        self.request: Request | None = None
        self._heard: int | None = None
        self._answer: Answer | None = None
        self._shown_until = 0.0
        self._count = 0

    def hear(self, number: int, part: str, now: float) -> Request | None:
        """Take the trigger's value, and give the request if it makes a new one."""
        before, self._heard = self._heard, number
        if number == before:
            return None
        self.request = self._answer = None
        if number:
            self.request = Request(uuid.uuid4(), number, part, now + self._answer_s, found_raised=before is None)
            if before is None:
                self._answer = Answer("hold", part=part)
        return self.request

    def lose(self) -> None:
        """The PLC may go on to another part, or restart, before it is read again."""
        self.request = self._heard = self._answer = None

    def offer(self, answer: Answer, key: str | None, until: float, now: float) -> bool:
        """Whether the registers take this verdict, which answers the trigger with this key, if any."""
        if now >= until:
            return False
        if not self.triggered:
            self._count, self._shown_until = self._count % LAST_COUNT + 1, until
        elif not (self.request and key == str(self.request.key) and self._answer is None and now < self.request.until):
            return False
        self._answer = answer
        return True

    def expire(self, now: float) -> Request | None:
        """Take down a verdict whose part has gone. Gives a request that has just run out of time, and is now held."""
        if not self.triggered and now >= self._shown_until:
            self._answer = None
        if self.request and self._answer is None and now >= self.request.until:
            self._answer = Answer("hold", part=self.request.part)
            return self.request
        return None

    def values(self) -> dict[str, Value]:
        number, answer = self.request.number if self.request else 0, self._answer
        return {
            "accepted": number,
            "verdict": VERDICTS.get(answer.verdict, 0) if answer else 0,
            "route": ROUTES.get(answer.route, ROUTES["hold"]) if answer else 0,
            "verdict_part": answer.part if answer else "",
            "answered": (number if self.triggered else self._count) if answer else 0,
        }
