import random
from itertools import groupby

import pytest

from twin.rules.holds import Hold


def held(verdicts, fps=5, hold_s=1.0, release_s=3.0):
    hold = Hold()
    return [hold.update(number / fps, verdict, hold_s, release_s) for number, verdict in enumerate(verdicts)]


def runs(seed, fps, choices=(True, False, None)):
    rng = random.Random(seed)
    return [verdict for _ in range(60) for verdict in [rng.choice(choices)] * rng.randint(1, 5 * fps)]


@pytest.mark.parametrize("fps", [1, 2, 5, 7, 25])
def test_delays_are_seconds_whatever_the_frame_rate(fps):
    states = held([True] * 5 * fps + [False] * 5 * fps, fps)
    assert states.index(True) == fps
    assert states.index(False, fps) == 8 * fps


def test_without_a_hold_time_the_first_breach_counts():
    assert held([False, True], hold_s=0) == [False, True]


def test_a_missed_frame_pauses_the_hold_and_does_not_restart_it():
    assert held([True, True, False] * 3)[-2]


def test_brief_breaches_far_apart_do_not_add_up():
    assert not any(held(([True] * 3 + [False] * 5) * 20))


def test_a_clock_set_back_still_releases():
    hold = Hold(held_since=100.0)
    assert [hold.update(time, False, 1, 3) for time in (100, 50, 52, 53)] == [True, True, True, False]


@pytest.mark.parametrize("seed", range(20))
def test_every_long_breach_is_held_and_only_a_long_clear_view_releases_it(seed):
    fps = (2, 5, 7)[seed % 3]
    verdicts = runs(seed, fps)
    states = held(verdicts, fps)
    assert any(states)
    for number in range(1, len(states)):
        if number >= fps and all(verdicts[number - fps : number + 1]):
            assert states[number]
        if states[number] and not states[number - 1]:
            assert verdicts[number] is True
        if states[number - 1] and not states[number]:
            assert set(verdicts[number - 3 * fps : number + 1]) == {False}


@pytest.mark.parametrize("seed", range(10))
def test_flicker_at_a_border_is_one_breach(seed):
    rng = random.Random(seed)
    states = held([rng.random() < 0.6 for _ in range(1500)])
    assert [state for state, _ in groupby(states)] == [False, True]
