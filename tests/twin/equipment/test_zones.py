import pytest

from tests.twin.equipment.line import line_document, verify
from tests.workshops import IN_PRESS, SteppedEngine
from twin.alarms.models import Kind
from twin.alarms.raising import open_alarm
from twin.equipment import zones
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan


@pytest.fixture(autouse=True)
def _never_stale(monkeypatch):
    monkeypatch.setattr(zones, "STALE_AFTER_S", 1000)


def signals(workshop):
    """Safe, empty, pulse, amber, red, state and count; and the doubt."""
    reading = zones.ZoneReader().read(zones.newest_sight(workshop.pk), "press")
    return [int(value) for value in reading.values(9).values()], reading.doubt


NOT_SAFE = [0, 0, 0, 1, 0, 0, 65535]


def test_a_verified_zone_is_safe_until_its_limit_is_broken_and_stays_red_when_it_goes_dark(live, workshop):
    live.run(2, [])
    assert signals(workshop) == (NOT_SAFE, "unverified")
    verify(workshop)
    live.run(2, [])
    assert signals(workshop) == ([1, 1, 9, 0, 0, 1, 0], "")
    live.run(2, IN_PRESS[:2])
    assert signals(workshop) == ([1, 0, 9, 1, 0, 2, 2], "")
    live.run(3, IN_PRESS[:3])
    assert signals(workshop) == ([0, 0, 0, 0, 1, 3, 3], "")
    live.run(10, None)
    assert signals(workshop) == ([0, 0, 0, 0, 1, 3, 65535], "unknown")


def test_a_zone_is_not_safe_unseen_or_with_a_camera_that_misses_people_or_a_stuck_engine(live, workshop, monkeypatch):
    verify(workshop)
    live.run(2, [], status="frozen")
    assert signals(workshop) == (NOT_SAFE, "unknown")
    open_alarm(workshop, Kind.MISSES_PEOPLE, "ceiling", "Ceiling", str)
    live.run(2, [])
    assert signals(workshop) == (NOT_SAFE, "misses")
    monkeypatch.setattr(zones, "STALE_AFTER_S", -1)
    assert signals(workshop) == (NOT_SAFE, "stopped")


@pytest.mark.parametrize("doubt", ["simulated", "recording"])
def test_people_who_are_not_there_never_make_a_zone_safe(db, doubt):
    document = line_document(simulated=doubt == "simulated")
    if doubt == "recording":
        document["cameras"][0] |= {"recording": True, "source": "/videos/press.mp4"}
    workshop = create_workshop(parse_plan(document), None)
    verify(workshop)
    engine = SteppedEngine(workshop)
    assert engine.run(2, []).snapshot["zones"]["press"]["state"] == "ok"
    assert signals(workshop) == (NOT_SAFE, doubt)
    engine.running.close()
