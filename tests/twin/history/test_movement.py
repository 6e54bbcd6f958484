import numpy as np
import pytest

from tests.pasts import remember, remember_hours, unix
from tests.workshops import IN_PRESS, IN_STORE
from twin.history import paths
from twin.history.bulk import record_walks
from twin.history.heat import heat_map
from twin.history.paths import walked_paths
from twin.history.periods import Span
from twin.history.store import write_history

START = unix("2026-03-02 00:00", "UTC")


def cells(heat):
    (left, bottom), size = heat["origin"], heat["cell_m"]
    return {
        (left + size * (index % heat["columns"]), bottom + size * (index // heat["columns"])): seconds
        for index, seconds in enumerate(heat["values"])
        if seconds
    }


def test_heat_is_the_seconds_spent_in_each_cell_within_the_period(workshop):
    remember(workshop, START, (600, [IN_PRESS[0], (-0.2, -3.1)]), (600, IN_STORE[3:]))
    heat = heat_map(workshop, [Span(START + 300, START + 660)])
    assert cells(heat) == {(2, 2): 300, (-0.5, -3.5): 300, (10, 4): 60}
    assert not heat["estimated"]


def test_days_hours_minutes_and_the_hour_in_progress_add_up_once(workshop):
    remember_hours(workshop, START - 7200, 27, IN_PRESS[:1])
    for minute in range(2):
        remember(workshop, START + 25 * 3600 + 60 * minute, (60, IN_PRESS[:1]))
    assert cells(heat_map(workshop, [Span(START - 3660, START + 30 * 3600)])) == {(2, 2): 3660 + 25 * 3600 + 120}
    halves = [Span(START + 3600 * hour, START + 3600 * hour + 1800) for hour in range(20)]
    heat = heat_map(workshop, halves)
    assert (cells(heat), heat["estimated"]) == ({(2, 2): 20 * 1800}, True)


def test_an_empty_period_has_no_heat_and_no_paths(workshop):
    for spans in ([], [Span(START, START + 3600)]):
        assert heat_map(workshop, spans)["values"] == walked_paths(workshop, spans)["paths"] == []


def test_a_path_follows_the_walk_and_standing_about_draws_nothing(workshop):
    seconds = np.arange(120)
    walker = np.column_stack([np.interp(seconds, [55, 65], [1, 11]), np.interp(seconds, [65, 70], [1, 6])])
    fidgeter = np.random.default_rng(0).normal((3, 7), 0.08, (120, 2))
    swapped = np.where(seconds[:, None] < 30, (1, 7), (11, 7))
    write_history(workshop, [(START, record_walks(workshop.plan, np.stack([walker, fidgeter, swapped], 1)).recording)])
    found = walked_paths(workshop, [Span(START, START + 120)])
    assert found["paths"] == [pytest.approx([1, 1, 11, 1, 11, 6])]
    assert (found["walked_m"], found["shown_s"]) == (15, found["occupied_s"])


def test_a_long_period_is_sampled_from_the_times_when_people_were_there(workshop, monkeypatch):
    monkeypatch.setattr(paths, "MOST_PERSON_S", 900)
    remember_hours(workshop, START, 5, [])
    pacing = np.column_stack([1 + abs(np.arange(3600) % 20 - 10), np.full(3600, 7)])
    write_history(workshop, [(START + 5 * 3600, record_walks(workshop.plan, pacing[:, None]).recording)])
    found = walked_paths(workshop, [Span(START, START + 6 * 3600)])
    assert (found["shown_s"], found["occupied_s"]) == (900, 3600)
    assert found["walked_m"] == pytest.approx(900, abs=20)
