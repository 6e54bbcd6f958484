"""History made from known walks, an hour in a tenth of a second: for the demo, tests and benchmarks.

The live rules cost too much for a week. Alarms come from their rehearsal; stays and crossings need no allowance
for tracking errors here, so they are read straight from the walks.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from twin.history.recording import DENSITY_STEP, NO_COUNT, SITE, STEP_M, Names, Recording
from twin.plan.limits import Zone
from twin.plan.shapes import Line
from twin.plan.workshop import Plan
from twin.rules.rehearsal import Episode, Rehearsal
from twin.rules.zones import capacity
from vision.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Outage:
    """From ``start`` up to ``end`` these cameras are offline, and nobody in these zones is seen."""

    start: int
    end: int
    cameras: Collection[str]
    zones: Collection[str]


@dataclass(frozen=True)
class Recorded:
    recording: Recording
    episodes: dict[str, list[Episode]]  # each zone's alarms, in seconds from the start


def record_walks(
    plan: Plan,
    xy: Floats,
    *,
    first_id: int = 1,
    outages: Sequence[Outage] = (),
    operations: Mapping[str, str] | None = None,
) -> Recorded:
    """``xy`` is seconds × people × 2, NaN while someone is away. ``operations`` name the one in force in a zone."""
    names, xy = Names(), np.array(xy, float)
    seconds = np.arange(len(xy))
    inside = {zone.slug: _inside(zone, xy) for zone in plan.zones}
    dark = {zone.slug: _during(seconds, [o for o in outages if zone.slug in o.zones]) for zone in plan.zones}
    for slug, within in inside.items():
        xy[within & dark[slug][:, None]] = np.nan
    present = ~np.isnan(xy[..., 0])
    person, second = np.nonzero(present.T)
    parts: dict[str, list[Ints]] = {table: [] for table in ("zones", "cameras", "stays", "crossings")}
    parts["people"] = [_table(second, person + first_id, *np.rint(xy[second, person] / STEP_M).T)]

    episodes, any_over = {}, np.zeros(len(seconds), bool)
    for zone in plan.zones:
        within = inside[zone.slug] & present
        counts = np.where(dark[zone.slug], NO_COUNT, within.sum(axis=1))
        rows, episodes[zone.slug], over = _judge(zone, (operations or {}).get(zone.slug), counts, names)
        any_over |= over
        parts["zones"].append(rows)
        parts["stays"].append(_stays(within, names[zone.slug]))
    looks = [names.look({"covered": seen, "state": state}) for seen in (True, False) for state in ("ok", "over")]
    look = np.take(looks, 2 * _during(seconds, outages) + any_over)
    parts["zones"].append(_table(seconds, names[SITE], present.sum(axis=1), 0, look))
    parts["crossings"] = [_crossings(line, xy, names[line.slug]) for line in plan.lines]
    working, offline = (names.look({"status": status, "disagrees": False}) for status in ("ok", "offline"))
    for camera in plan.cameras:
        out = _during(seconds, [outage for outage in outages if camera.slug in outage.cameras])
        parts["cameras"].append(_table(seconds, names[camera.slug], np.where(out, offline, working)))
    tables = {table: np.concatenate(some, axis=1) for table, some in parts.items() if some}
    return Recorded(Recording(tuple(names), tables), episodes)


def _judge(zone: Zone, operation: str | None, counts: Ints, names: Names) -> tuple[Ints, list[Episode], Flags]:
    limits = zone.operation(operation or "") or zone
    seconds, area_m2 = np.arange(len(counts)), shapely.Polygon(zone.polygon).area
    rehearsal = Rehearsal(zone, limits)
    rehearsal.feed(seconds, counts, counts != NO_COUNT)
    room = capacity(limits, area_m2)

    def look(state: str, *breaches: str) -> int:
        fields = {"state": state, "covered": state != "unknown", "breaches": breaches, "operation": operation}
        return names.look({**fields, "limit": room.people if room else None})

    warn_from = min(limits.warn_people or np.inf, max(room.people, 1) if room else np.inf)
    looks, over = np.where(counts >= warn_from, look("near"), look("ok")), np.zeros(len(counts), bool)
    for episode in sorted(rehearsal.episodes, key=lambda episode: episode.kind != "lone_working"):
        held_from = episode.start + (0 if episode.kind == "no_entry" else zone.hold_s)
        held = slice(int(np.ceil(held_from)), int(episode.end + 1 + zone.release_s))
        over[held] = crowded = episode.kind != "lone_working"
        looks[held] = look("over" if crowded else "under", episode.kind)
    looks[counts == NO_COUNT] = look("unknown")
    density = np.rint(np.maximum(counts, 0) / area_m2 / DENSITY_STEP)
    return _table(seconds, names[zone.slug], counts, density, looks), rehearsal.episodes, over & (counts != NO_COUNT)


def _inside(zone: Zone, xy: Floats) -> Flags:
    shape = shapely.Polygon(zone.polygon)
    left, bottom, right, top = shape.bounds
    x, y = xy[..., 0], xy[..., 1]
    within: Flags = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
    if shape.area < shape.envelope.area:
        within[within] = shapely.intersects_xy(shape, x[within], y[within])
    return within


def _stays(within: Flags, name: int) -> Ints:
    edges = np.diff(within.T.astype(np.int8), axis=1, prepend=0, append=0)
    entered, left = np.nonzero(edges > 0)[1], np.nonzero(edges < 0)[1] - 1
    stayed = left > entered
    return _table(left[stayed], name, (left - entered)[stayed])


def _crossings(line: Line, xy: Floats, name: int) -> Ints:
    span, relative = np.subtract(line.end, line.start), xy - line.start
    offset = span[0] * relative[..., 1] - span[1] * relative[..., 0]
    before, after = offset[:-1], offset[1:]
    second, person = np.nonzero(((before > 0) & (after <= 0)) | ((before <= 0) & (after > 0)))
    before, after = before[second, person], after[second, person]
    origin = relative[second, person]
    where = origin + (before / (before - after))[:, None] * (relative[second + 1, person] - origin)
    through = (where @ span >= 0) & (where @ span <= span @ span)
    return _table(second[through] + 1, name, after[through] > 0)


def _during(seconds: Ints, outages: Sequence[Outage]) -> Flags:
    during = np.zeros(len(seconds), bool)
    for outage in outages:
        during[outage.start : outage.end] = True
    return during


def _table(*columns: Ints | Floats | Flags | int) -> Ints:
    return np.array(np.broadcast_arrays(*columns), np.int64)
