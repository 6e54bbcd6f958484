import datetime as dt

import pytest
from django.db import OperationalError

from tests.pasts import AISLE
from tests.workshops import IN_PRESS, hall_document
from twin.history import recorder as recorder_module
from twin.history.frames import read_frames
from twin.history.models import Chunk, Hour
from twin.history.periods import checked_period, midnight
from twin.history.recorder import Recorder, recorders
from twin.history.reports import Review
from twin.history.store import roll_stale_hours
from twin.history.whatif import rehearse
from twin.plan.files import parse_plan


@pytest.fixture
def plan():
    return parse_plan(hall_document(lines=[{"slug": "gate", "name": "Gate", "start": [6, 0], "end": [6, 8]}]))


def report(workshop, start, live):
    return Review(workshop, checked_period(start, live.now + 1), now=live.now).report()


def test_a_replayed_second_is_what_the_live_map_showed(workshop, live):
    live.now = int(live.now) - 0.1
    shown = live.run(4.2, IN_PRESS[:3]).snapshot
    recorders[workshop.pk].flush()
    (frame,) = read_frames(workshop, int(live.now), 1)
    assert frame["zones"]["press"]["state"] == "over"
    for slug, zone in frame["zones"].items():
        assert zone.pop("density") == pytest.approx(shown["zones"][slug]["density"], abs=0.001)
        assert zone.items() <= shown["zones"][slug].items()
    for then, now in zip(frame["people"], sorted(shown["people"], key=lambda person: person["id"]), strict=True):
        assert (then["id"], then["x"], then["y"]) == pytest.approx((now["id"], now["x"], now["y"]), abs=0.026)
    assert (frame["complete"], frame["cameras"]["ceiling"]["status"]) == (True, "ok")


def test_once_started_the_engines_thread_never_waits_for_the_database(workshop, live, django_assert_num_queries):
    plan, recorder = workshop.plan, Recorder(workshop)
    recorder.tick(plan, live.run(1, IN_PRESS))
    tick = live.run(1, IN_PRESS)
    with django_assert_num_queries(0):
        recorder.tick(plan, tick)


def test_a_crash_loses_only_what_came_after_the_last_flush_and_leaves_a_gap(workshop, live):
    start = int(live.now) + 1
    live.run(5, IN_PRESS[:1])
    recorders[workshop.pk].flush()
    flushed = int(live.now)
    live.run(2, IN_PRESS[:1])
    live.restart()
    live.now += 10
    resumed = int(live.now + 0.2)
    live.run(3, IN_PRESS[:1])
    live.running.close()
    seconds = [frame["time"] for frame in read_frames(workshop, start, 30)]
    assert seconds == [*range(start, flushed + 1), *range(resumed, int(live.now) + 1)]


def test_seconds_are_kept_while_the_database_is_away(workshop, live, monkeypatch):
    def away(*args):
        raise OperationalError("database is locked")

    start = int(live.now) + 1
    live.run(3, IN_PRESS[:1])
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(recorder_module, "write_history", away)
        recorders[workshop.pk].flush()
    live.run(3, IN_PRESS[:1])
    recorders[workshop.pk].flush()
    assert [frame["time"] for frame in read_frames(workshop, start, 10)] == list(range(start, int(live.now) + 1))


def test_silent_cameras_are_recorded_as_unknown_not_as_empty(workshop, live):
    start = live.now
    live.run(6, None)
    recorders[workshop.pk].flush()
    total = report(workshop, start, live)["total"]
    assert (total["counted_s"], total["mean_people"], total["over_s"]) == (0, None, None)
    assert read_frames(workshop, int(live.now), 1)[0]["zones"]["press"]["count"] is None


def test_crossings_and_stays_between_samples_are_counted_once_and_survive_a_restart(workshop, live):
    live.now = start = midnight(dt.date(2026, 3, 2), workshop.tzinfo) + 50
    live.run(3, [(4.0, 3.0)])
    for step in range(1, 11):
        live.run(0.2, [(4 + 0.25 * step, 3.0)])
    counts = live.run(6, [(6.6, 3.0)]).snapshot["lines"]["gate"]
    assert sum(counts.values()) == 1
    recorders[workshop.pk].flush()
    figures = report(workshop, start, live)
    assert figures["lines"] == [{"slug": "gate", "name": "Gate", **counts}]
    assert figures["zones"][0]["stays"] == 1
    assert figures["zones"][0]["longest_stay_s"] in (3, 4)
    live.restart()
    assert live.run(1).snapshot["lines"]["gate"] == counts


def test_figures_are_the_same_before_and_after_their_hour_is_rolled_up(workshop, live):
    live.now = start = live.now // 3600 * 3600 - 3600 - 8
    for people in ([AISLE], IN_PRESS[:3], IN_PRESS[:1]):
        live.run(6, people)
        recorders[workshop.pk].flush()
    before = report(workshop, start, live)
    assert Hour.objects.filter(stale=True).count() == 2
    roll_stale_hours(live.now + 3600)
    assert not Hour.objects.filter(stale=True).exists()
    Chunk.objects.all().delete()
    assert report(workshop, start, live) == before
    assert before["total"]["over_s"] > 0


def test_what_if_over_the_stored_counts_finds_the_breaches_that_the_live_rules_held(workshop, live):
    start, held = live.now, set()
    for seconds, people in [(3, 2), (4, 3), (9, 2), (4, 4), (9, 1)]:
        for _ in range(seconds):
            held |= {c.since for c in live.run(1, IN_PRESS[:people]).judgement.conditions if c.kind == "max_people"}
    recorders[workshop.pk].flush()
    zone = workshop.plan.zone("press")
    *_, outcome = rehearse(workshop, zone, zone, checked_period(start, live.now))
    assert len(held) == 2
    assert sorted(alarm["start"] for alarm in outcome["longest"]) == pytest.approx(sorted(held), abs=1)
