import numpy as np
import pytest

from twin.plan.limits import Zone
from twin.rules.rehearsal import Rehearsal
from twin.rules.zones import ZoneJudge


def zone_of(**limits):
    return Zone(slug="z", name="Zone", polygon=[(0, 0), (4, 0), (4, 4), (0, 4)], **limits)


def alarms_live(zone, counts, covered):
    judge, alarms, before = ZoneJudge(zone, covered_share=1.0), [], set()
    for time, (count, whole) in enumerate(zip(counts.tolist(), covered.tolist(), strict=True)):
        judge.judge(time, count, 0.0 if count < 0 else 1.0 if whole else 0.5)
        held = {(condition.kind, condition.since) for condition in judge.conditions()}
        alarms, before = alarms + sorted(held - before), held
    return alarms


@pytest.mark.parametrize("seed", range(24))
def test_stored_counts_alarm_just_as_they_would_have_live_however_they_are_fed(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 9, 120)
    counts = np.repeat(rng.integers(-1, 6, 120), lengths)
    covered = np.repeat(rng.random(120) < 0.85, lengths) & (counts >= 0)
    limits = [{"max_people": 3}, {"no_entry": True}, {"max_density": 0.2, "no_lone_working": True}][seed % 3]
    zone = zone_of(hold_s=seed % 4, release_s=seed % 5, **limits)
    rehearsal = Rehearsal(zone)
    for piece in np.array_split(np.arange(len(counts)), 1 + seed):
        rehearsal.feed(piece, counts[piece], covered[piece])
    expected = alarms_live(zone, counts, covered)
    assert expected
    assert sorted((episode.kind, episode.start) for episode in rehearsal.episodes) == sorted(expected)


def test_a_gap_in_the_record_neither_holds_a_breach_nor_ends_one():
    rehearsal = Rehearsal(zone_of(max_people=1, hold_s=2))
    times = np.array([0, 100, 200, 201, 202, 900, 901])
    rehearsal.feed(times, np.array([2, 2, 2, 2, 2, 4, 2]), np.ones(7, bool))
    assert [(each.start, each.end, each.peak) for each in rehearsal.episodes] == [(200, 901, 4)]
