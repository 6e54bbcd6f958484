"""The one way in which history is written, live or in bulk."""

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Length

from twin.history import rollups
from twin.history.codec import decode, encode
from twin.history.models import Chunk, Day, Hour
from twin.history.recording import DAY_S, HOUR_S, MINUTE_S, QUARTER_S, Recording
from twin.layout.models import Workshop
from vision.errors import InputError

logger = logging.getLogger(__name__)

HOUR_BYTES = Length("tally") + Length("heat") + Length("runs")


class PackedHour:
    """A recording within one clock hour, as the fields of its rows. They hold no date, so can be placed at any hour."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    @cached_property
    def chunks(self) -> dict[int, dict[str, bytes]]:
        return {start: _chunk_fields(minute) for start, minute in self.recording.split(0, MINUTE_S)}

    @cached_property
    def rollup(self) -> dict[str, bytes]:
        return {
            "tally": encode(rollups.tally(self.recording)),
            "heat": encode(rollups.heat(self.recording)),
            "runs": encode(rollups.runs(self.recording)),
        }


def write_history(workshop: Workshop, placements: Iterable[tuple[int, Recording]]) -> None:
    """Store recordings, each from the Unix time given with it. A second that is already stored is kept as it is."""

    @lru_cache(maxsize=48)
    def pack(recording: Recording, offset_s: int) -> list[tuple[int, PackedHour]]:
        return [(start, PackedHour(hour)) for start, hour in recording.split(offset_s, HOUR_S)]

    changed_day = None
    for start, recording in placements:
        for later_s, packed in pack(recording, start % HOUR_S):
            hour = start - start % HOUR_S + later_s
            if changed_day not in (None, hour - hour % DAY_S):
                roll_day(workshop, changed_day)
                changed_day = None
            if Hour.objects.filter(workshop=workshop, start=hour).exists():
                _add_to_hour(workshop, hour, packed.recording)
            else:
                _create_hour(workshop, hour, packed)
                changed_day = hour - hour % DAY_S
    if changed_day is not None:
        roll_day(workshop, changed_day)


def roll_stale_hours(before: float) -> None:
    """Bring up to date the roll-ups of the hours that ended before this time."""
    stale = Hour.objects.filter(stale=True, start__lte=before - HOUR_S)
    for hour in stale.select_related("workshop").only("start", "workshop"):
        with transaction.atomic():
            # Cleared first: that takes the row's lock, so no writer slips in between reading and storing.
            Hour.objects.filter(pk=hour.pk).update(stale=False)
            recording = read_chunks(hour.workshop, hour.start, hour.start + HOUR_S, "states", "positions")
            Hour.objects.filter(pk=hour.pk).update(**PackedHour(recording.cut(hour.start, hour.start + HOUR_S)).rollup)
            roll_day(hour.workshop, hour.start - hour.start % DAY_S)


@transaction.atomic
def roll_day(workshop: Workshop, start: int) -> None:
    hours = Hour.objects.filter(workshop=workshop, start__gte=start, start__lt=start + DAY_S)
    if not (rows := list(hours.values_list("start", "tally", "heat"))):
        Day.objects.filter(workshop=workshop, start=start).delete()
        return
    tally = encode(rollups.coarsen(unpack((hour - start, tally) for hour, tally, _ in rows), QUARTER_S))
    heat = encode(rollups.heat(unpack((0, heat) for _, _, heat in rows)))
    size = hours.aggregate(size=Sum(F("chunk_bytes") + HOUR_BYTES))["size"] + len(tally) + len(heat)
    fields = {"tally": tally, "heat": heat, "size_bytes": size}
    Day.objects.update_or_create(workshop=workshop, start=start, defaults=fields)


def read_chunks(workshop: Workshop, start: int, end: int, *fields: str) -> Recording:
    """The minutes that touch a period, in Unix seconds. The fields are "states", "positions" or both."""
    rows = Chunk.objects.filter(workshop=workshop, start__gt=start - MINUTE_S, start__lt=end)
    return unpack((minute, data) for minute, *blobs in rows.values_list("start", *fields) for data in blobs)


def unpack(rows: Iterable[tuple[int, bytes | memoryview]]) -> Recording:
    return Recording.join(readable(rows))


def readable(rows: Iterable[tuple[int, bytes | memoryview]]) -> Iterator[tuple[int, Recording]]:
    """A piece that cannot be read is a gap: it must not take the rest of a report with it."""
    for start, data in rows:
        try:
            yield start, decode(data)
        except InputError as error:
            logger.warning("History at %s is left out: %s", start, error)


def _create_hour(workshop: Workshop, start: int, packed: PackedHour) -> None:
    chunks = [Chunk(workshop=workshop, start=start + minute, **fields) for minute, fields in packed.chunks.items()]
    size = sum(len(chunk.states) + len(chunk.positions) for chunk in chunks)
    hour = Hour(workshop=workshop, start=start, chunk_bytes=size, **packed.rollup)
    with transaction.atomic():
        hour.save()
        Chunk.objects.bulk_create(chunks)


@transaction.atomic
def _add_to_hour(workshop: Workshop, start: int, recording: Recording) -> None:
    hour = Hour.objects.filter(workshop=workshop, start=start)
    if not hour.filter(chunk_bytes__gt=0).update(stale=True):
        return  # only its figures remain, and rolling it up again from the new chunks would lose them
    grown_bytes = 0
    for minute, added in recording.split(start, MINUTE_S):
        chunk = Chunk.objects.filter(workshop=workshop, start=minute).first()
        chunk = chunk or Chunk(workshop=workshop, start=minute, states=b"", positions=b"")
        stored = unpack((0, data) for data in (chunk.states, chunk.positions) if data)
        fields = _chunk_fields(Recording.join([(0, stored), (0, added.without(stored["zones"][0]))]))
        grown_bytes += sum(map(len, fields.values())) - len(chunk.states) - len(chunk.positions)
        chunk.states, chunk.positions = fields["states"], fields["positions"]
        chunk.save()
    hour.update(chunk_bytes=F("chunk_bytes") + grown_bytes)
    Day.objects.filter(workshop=workshop, start=start - start % DAY_S).update(size_bytes=F("size_bytes") + grown_bytes)


def _chunk_fields(minute: Recording) -> dict[str, bytes]:
    return {
        "states": encode(minute.only("zones", "cameras", "stays", "crossings")),
        "positions": encode(Recording((), minute.only("people", "crowds").tables)),
    }
