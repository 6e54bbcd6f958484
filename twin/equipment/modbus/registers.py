"""Where a value lies in a Modbus device, and how it is laid out there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from pymodbus.client.mixin import ModbusClientMixin

Area: TypeAlias = Literal["coil", "discrete", "holding", "input"]
Format: TypeAlias = Literal["bit", "uint16", "uint32", "int32", "text"]
WordOrder: TypeAlias = Literal["big", "little"]
Value: TypeAlias = int | str

BIT_AREAS = ("coil", "discrete")
WRITABLE_AREAS = ("coil", "holding")
ADDRESSES = 65536
MOST_AT_ONCE = 123  # registers in one write, the least of the specification's limits
PREFIXES = {"coil": 0, "discrete": 1, "input": 3, "holding": 4}

_TYPES = ModbusClientMixin.DATATYPE
_NUMBERS = {"uint16": _TYPES.UINT16, "uint32": _TYPES.UINT32, "int32": _TYPES.INT32}


@dataclass(frozen=True)
class Place:
    area: Area
    address: int  # as it is sent, counting from 0
    format: Format
    characters: int = 0

    @property
    def size(self) -> int:
        """In bits or registers."""
        return {"uint32": 2, "int32": 2, "text": (self.characters + 1) // 2}.get(self.format, 1)

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def reference(self) -> str:
        """The number that many manuals print, which counts from 1: holding register 0 is 40001."""
        return f"{PREFIXES[self.area]}{self.address + 1:0{4 if self.address < 9999 else 5}}"

    def encode(self, value: Value, word_order: WordOrder) -> list[int]:
        """A text that does not fit is written as empty: cut short, it could be another part's id."""
        if self.format == "bit":
            return [int(bool(value))]
        if self.format == "text":
            fits = len(str(value).encode()) <= self.characters
            words = ModbusClientMixin.convert_to_registers(str(value) if fits else "", _TYPES.STRING)
            return words + [0] * (self.size - len(words))
        return ModbusClientMixin.convert_to_registers(int(value), _NUMBERS[self.format], word_order)

    def decode(self, words: Sequence[int], word_order: WordOrder) -> Value:
        """Word order is that of numbers alone: text always starts in the first register's high byte."""
        if self.format == "bit":
            return int(words[0])
        if self.format == "text":
            raw = b"".join(word.to_bytes(2) for word in words)[: self.characters]
            return raw.partition(b"\0")[0].decode(errors="replace").strip()
        return cast(int, ModbusClientMixin.convert_from_registers(words, _NUMBERS[self.format], word_order))


def runs(places: Iterable[Place]) -> list[list[Place]]:
    """Neighbours, to go in one request. Gaps are never bridged: they may not exist, or be someone else's."""
    found: list[list[Place]] = []
    for place in sorted(set(places), key=lambda place: (place.area, place.address)):
        run = found[-1] if found else []
        joins = run and (run[-1].area, run[-1].end) == (place.area, place.address)
        if joins and place.end - run[0].address <= MOST_AT_ONCE:
            run.append(place)
        else:
            found.append([place])
    return found
