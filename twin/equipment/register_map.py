"""A link's register map: which signal lies where, and the checks that keep a map safe."""

from collections.abc import Sequence
from itertools import combinations

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from twin.equipment.modbus.registers import ADDRESSES, BIT_AREAS, WRITABLE_AREAS, Area, Format, Place
from twin.equipment.models import MAX_PART
from twin.equipment.signals import MEANINGS, Meaning
from twin.plan.workshop import Plan
from vision.errors import InputError

MAX_ROWS = 500


class Row(BaseModel, frozen=True, extra="forbid"):
    signal: str
    subject: str = ""  # a zone's or a station's slug, or "zone/operation"
    area: Area
    address: int = Field(ge=0, lt=ADDRESSES)
    format: Format
    characters: int = Field(default=20, ge=1, le=MAX_PART)
    number: int = Field(default=1, ge=0, lt=ADDRESSES)

    @property
    def meaning(self) -> Meaning:
        return MEANINGS[self.signal]

    @property
    def place(self) -> Place:
        return Place(self.area, self.address, self.format, self.characters if self.format == "text" else 0)

    @property
    def zone(self) -> str:
        return self.subject.partition("/")[0]


def subjects(plan: Plan) -> dict[str, dict[str, str]]:
    """The names of what a row can be about, by the ``about`` of its meaning."""
    return {
        "": {"": ""},
        "zone": {zone.slug: zone.name for zone in plan.zones},
        "operation": {
            f"{zone.slug}/{operation.slug}": f"{zone.name}: {operation.name}"
            for zone in plan.zones
            for operation in zone.operations
        },
        "station": {station.slug: station.name for station in plan.workstations},
        "inspection": {station.slug: station.name for station in plan.workstations if station.kind == "inspection"},
    }


def stored_rows(settings: dict[str, object]) -> list[Row]:
    return TypeAdapter(list[Row]).validate_python(settings.get("signals", []))


def checked_rows(given: object, plan: Plan) -> list[Row]:
    if not isinstance(given, list) or not 0 < len(given) <= MAX_ROWS:
        raise InputError("A register map is a list of 1 to %(limit)s signals.", limit=MAX_ROWS)
    rows, known = [], subjects(plan)
    for line, fields in enumerate(given, 1):
        try:
            rows.append(_checked(fields, known))
        except InputError as error:
            raise InputError("Row %(row)s: %(cause)s", row=line, cause=error) from None
    _check_apart(rows)
    _check_whole(rows)
    return rows


def operation_named(rows: Sequence[tuple[Row, int]]) -> str | None:
    """What one zone's rows say, given their values: a slug, "" for normal work, or None if it makes no sense."""
    raised = {row.place for row, value in rows if value}
    named = {
        row.place: row.subject.partition("/")[2]
        for row, value in rows
        if value and (row.format == "bit" or value == row.number)
    }
    return next(iter(named.values()), "") if raised == named.keys() and len(set(named.values())) < 2 else None


def _checked(fields: object, known: dict[str, dict[str, str]]) -> Row:
    try:
        row = Row.model_validate(fields)
    except ValidationError as error:
        field = str(next(iter(error.errors()[0]["loc"]), "signal"))[:50]
        if field == "address":
            raise InputError("an address is a whole number from 0 to 65535.") from None
        raise InputError("“%(field)s” is missing, unknown or out of range.", field=field) from None
    if row.signal not in MEANINGS:
        raise InputError("there is no signal “%(signal)s”.", signal=row.signal[:50])
    if row.subject not in known[row.meaning.about]:
        raise InputError("choose the zone, operation or station that this signal is about.")
    if row.format not in row.meaning.formats or (row.format == "bit") != (row.area in BIT_AREAS):
        raise InputError("this signal cannot have this format in this area.")
    if not row.meaning.inward and row.area not in WRITABLE_AREAS:
        raise InputError("the twin can write only to coils and holding registers.")
    if row.place.end > ADDRESSES:
        raise InputError("it runs past the last address.")
    if row.signal == "operation" and not row.number:
        raise InputError("0 stands for normal work. Give the operation another number.")
    return row


def _check_apart(rows: Sequence[Row]) -> None:
    """Inputs may share a place, as the operations of one register do."""
    placed = [(line, row, row.place) for line, row in enumerate(rows, 1)]
    for (line, row, place), (other_line, other, beside) in combinations(placed, 2):
        pair = {"row": line, "other": other_line}
        overlap = place.area == beside.area and place.address < beside.end and beside.address < place.end
        if overlap and not (row.meaning.inward and other.meaning.inward and place == beside):
            raise InputError("Rows %(row)s and %(other)s use the same address.", **pair)
        if row.signal == other.signal == "operation":
            twice = overlap and row.zone == other.zone and (row.format == "bit" or row.number == other.number)
        else:
            twice = row.meaning.inward and (row.signal, row.subject) == (other.signal, other.subject)
        if twice:
            raise InputError("Rows %(row)s and %(other)s would contradict each other.", **pair)


def _check_whole(rows: Sequence[Row]) -> None:
    has = {(row.signal, row.subject) for row in rows}
    if ("heartbeat", "") not in has and any(not row.meaning.inward and row.signal != "zone_pulse" for row in rows):
        raise InputError("Add a heartbeat: without one, a PLC goes on trusting the values of a twin that has stopped.")
    for line, row in enumerate(rows, 1):
        if row.signal == "trigger":
            answers = [each for each in rows if each.subject == row.subject and each.signal in ("accepted", "answered")]
            if not {("answered", row.subject), ("route", row.subject)} <= has:
                raise InputError("Row %(row)s: a trigger needs “Route” and “Verdict ready” for its station.", row=line)
            if any(each.format != row.format for each in answers):
                raise InputError("Row %(row)s: the signals that repeat a trigger must have its format.", row=line)
        elif row.signal == "accepted" and ("trigger", row.subject) not in has:
            raise InputError("Row %(row)s: this station has no trigger to accept.", row=line)
