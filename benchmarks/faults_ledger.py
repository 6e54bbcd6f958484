"""The fault run's invariants: what the twin holds at the end, against what was done and what it said meanwhile."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from math import inf
from typing import Any, NamedTuple, TypeAlias

from benchmarks.faults_clients import Clients, Look, box, picture
from benchmarks.faults_scene import BAYS, LIMIT, Script, edge_of

SILENT_S = 3.5  # the twin trusts a camera's last word for three seconds
NOTICED_S = 5.0  # and promises to show a breach or a fault within five
FRESH_S = 2.0
DATED_WITHIN_S = 5.0

Row: TypeAlias = dict[str, Any]


class Violation(NamedTuple):
    at: float
    what: str


class Silence(NamedTuple):
    edge: str
    start: float
    end: float


def is_whole(look: Look, script: Script) -> bool:
    """Whether the map is live: fresh, with every camera working and every crowd counted."""
    zones = look.snapshot["zones"]
    return (
        abs(look.at - look.snapshot["time"]) < FRESH_S
        and all(camera["status"] == "ok" for camera in look.snapshot["cameras"].values())
        and all(zone["covered"] for zone in zones.values())
        and all((zones[slug]["count"] or 0) > LIMIT for slug in zones if script.crowded_for_s(slug, look.at) > 2)
    )


def whole_since(looks: Sequence[Look], script: Script, now: float, after: float) -> float:
    """From when the map has been live without a break, looking no further back than ``after``."""
    since, following = inf, now
    for look in reversed(looks):
        if following - look.at > FRESH_S or not is_whole(look, script):
            break
        since = following = look.at
        if since <= after:
            return after
    return since


def check_evidence(clients: Clients, script: Script, silences: Sequence[Silence]) -> Iterator[Violation]:
    for look in (*clients.asked, *(look for looks in clients.pushed for look in looks)):
        made = look.snapshot["time"]
        for slug in (slug for slug, zone in look.snapshot["zones"].items() if zone["state"] == "ok"):
            if look.at - made > SILENT_S:
                yield Violation(look.at, "a stale snapshot read ok")
            elif any(edge_of(slug) == edge and start + SILENT_S < made < end for edge, start, end in silences):
                yield Violation(made, "a zone read ok while its edge was silent")
            elif script.crowded_for_s(slug, made) > NOTICED_S:
                yield Violation(made, "a crowded zone read ok")


def check_records(clients: Clients) -> Iterator[Violation]:
    records = _by("name", clients.listed("records/"))
    for number, (at, pk) in clients.posted.items():
        if [record["id"] for record in records[f"posted-{number}.png"]] != [pk]:
            yield Violation(at, _not_once("a posted record", records[f"posted-{number}.png"]))
        elif clients.call("GET", f"records/{pk}/pictures/original/").content != picture(number):
            yield Violation(at, "a record's picture is not the one sent")
    for (_, name), at in clients.dropped.items():
        if len(records[name]) != 1:
            yield Violation(at, _not_once("a watched file's record", records[name]))
        elif abs(_seconds(records[name][0]["time"]) - at) > DATED_WITHIN_S:
            yield Violation(at, "a watched file's record has the wrong time")
    yield from map(Violation._make, clients.refusals)


def check_labels(clients: Clients) -> Iterator[Violation]:
    samples = _by("name", clients.listed("samples/"))
    for number, (at, pk) in clients.labelled.items():
        found = samples[f"sample-{number}.png"]
        if [sample["id"] for sample in found] != [pk]:
            yield Violation(at, _not_once("a sample", found))
        elif [shape["box"] for shape in found[0]["shapes"]] != [box(number)] or found[0]["labelled"] != "person":
            yield Violation(at, _not_once("a label", found[0]["shapes"]))


def check_alarms(clients: Clients, script: Script, messages: Sequence[Row]) -> Iterator[Violation]:
    alarms = clients.listed("alarms/")
    yield from _check_breaches([alarm for alarm in alarms if alarm["kind"] == "max_people"], script)
    shown = {
        alarm["key"]: alarm for looks in clients.pushed for look in looks for alarm in look.snapshot.get("alarms", ())
    }
    times = [(alarm["subject"], _seconds(alarm["opened"])) for alarm in alarms]
    for seen in shown.values():
        if not any(subject == seen["subject"] and abs(opened - seen["opened"]) < 1e-3 for subject, opened in times):
            yield Violation(seen["opened"], "an alarm that the map showed was lost")
    # A message may come again, with its id; a second id for one event is a double.
    told = Counter((kind, pk) for kind, pk, _ in {(m["type"], m["data"]["id"], m["id"]) for m in messages})
    for alarm in alarms:
        opened = _seconds(alarm["opened"])
        if (at := clients.acknowledged.get(alarm["id"])) and alarm["note"] != f"seen {alarm['id']}":
            yield Violation(at, "an acknowledgement was lost or doubled")
        if not alarm["closed"] and alarm["kind"] != "max_people":
            yield Violation(opened, f"an alarm of the kind {alarm['kind']} never closed")
        for event in ("opened", "acknowledged", "closed"):
            if (times_told := told[f"alarm.{event}", alarm["id"]]) != bool(alarm[event]):
                at = _seconds(alarm[event] or alarm["opened"])
                yield Violation(at, f"the webhook had {times_told} messages of an alarm {event}")


def _check_breaches(alarms: list[Row], script: Script) -> Iterator[Violation]:
    by_zone = _by("subject", alarms)
    for breach in reversed(script.breaches):  # each takes the alarms that opened since it began
        for zone in (f"{breach.letter}{bay}" for bay in range(BAYS)):
            its = [alarm for alarm in by_zone[zone] if _seconds(alarm["opened"]) >= breach.start]
            by_zone[zone] = [alarm for alarm in by_zone[zone] if alarm not in its]
            if len(its) > 1 or (breach.seen and not its):
                yield Violation(_seconds(its[0]["opened"]) if its else breach.start, _not_once("an alarm", its))
            elif its and (closed := _seconds(its[0]["closed"])) < breach.end:
                yield Violation(closed, "an alarm closed while its breach went on")
            elif its and closed == inf > breach.end:
                yield Violation(breach.end, "an alarm outlasted its breach")
    for alarm in (alarm for left in by_zone.values() for alarm in left):
        yield Violation(_seconds(alarm["opened"]), "an alarm had no breach")


def _by(field: str, rows: list[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[field]].append(row)
    return grouped


def _not_once(what: str, found: Sequence[object]) -> str:
    return f"{what} was {'doubled' if len(found) > 1 else 'lost'}"


def _seconds(time: str | None) -> float:
    return datetime.fromisoformat(time).timestamp() if time else inf
