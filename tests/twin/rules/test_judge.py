import numpy as np
import pytest

from twin.plan.limits import Limits
from twin.plan.workshop import Plan
from twin.rules.judge import Rules

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
INSIDE = [(1, 1), (3, 1), (1, 3), (3, 3), (2, 2)]


def plan_of(polygon=SQUARE, lines=(), crowd_rules=(), **limits):
    return Plan(
        slug="hall",
        name="Hall",
        floor=[(-50, -50), (50, -50), (50, 50), (-50, 50)],
        zones=[{"slug": "z", "name": "Zone", "polygon": polygon, **limits}],
        lines=lines,
        crowd_rules=crowd_rules,
    )


class Floor:
    def __init__(self, **options):
        self.rules, self.time, self.all = Rules(plan_of(**options)), 0.0, []

    def run(self, seconds, people=(), share=1.0, limits=None, first_id=1):
        for _ in range(max(1, round(seconds * 5))):
            self.time += 0.2
            ids = np.arange(len(people)) + first_id
            self.all.append(self.rules.judge(self.time, ids, np.array(people), {"z": share}, limits and {"z": limits}))
        return self.all[-1].zones["z"]

    @property
    def kinds(self):
        return [condition.kind for condition in self.all[-1].conditions]


@pytest.mark.parametrize(
    ("limits", "people", "state", "kinds"),
    [
        ({"max_people": 3}, 2, "ok", []),
        ({"max_people": 3}, 3, "near", []),
        ({"max_people": 3}, 4, "over", ["max_people"]),
        ({"max_people": 4, "warn_people": 2}, 2, "near", []),
        ({"max_people": 0}, 0, "ok", []),
        ({"max_density": 0.25}, 4, "near", []),
        ({"max_density": 0.25}, 5, "over", ["density"]),
        ({"max_density": 0.125, "max_people": 3}, 5, "over", ["density"]),
        ({"no_lone_working": True}, 0, "ok", []),
        ({"no_lone_working": True}, 1, "under", ["lone_working"]),
        ({"no_lone_working": True}, 2, "ok", []),
        ({"no_entry": True, "no_lone_working": True, "max_people": 0}, 1, "over", ["no_entry"]),
        ({"max_stay_s": 1}, 1, "over", ["stay"]),
        ({}, 5, "ok", []),
    ],
)
def test_each_limit_gives_its_state_and_one_breach(limits, people, state, kinds):
    floor = Floor(**limits)
    status = floor.run(2, INSIDE[:people])
    assert (status.count, status.density, status.state, floor.kinds) == (people, people / 16, state, kinds)


def test_no_entry_has_no_hold_time():
    assert Floor(no_entry=True, hold_s=30).run(0.2, INSIDE[:1]).state == "over"


def test_the_notch_of_a_concave_zone_is_outside_it():
    floor = Floor(polygon=[(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)])
    assert floor.run(0.2, [(3, 3), (1, 3), (4, 1)]).count == 2


def test_an_unseen_zone_is_unknown_and_keeps_its_breach_until_it_is_seen_to_end():
    floor = Floor(max_people=1)
    floor.run(2, INSIDE[:2])
    status = floor.run(60, share=0.0)
    assert (status.count, status.state, floor.kinds) == (None, "unknown", ["max_people"])
    floor.run(60, share=0.5)
    assert floor.kinds == ["max_people"]
    assert floor.run(4).state == "ok"
    assert floor.kinds == []


def test_a_partly_seen_zone_is_over_or_unknown_and_can_still_clear():
    floor = Floor(max_people=1, no_lone_working=True)
    assert floor.run(2, INSIDE[:1], share=0.6).state == "unknown"
    assert floor.kinds == []  # a colleague may be out of view
    assert floor.run(2, INSIDE[:2], share=0.6).state == "over"
    assert floor.run(4, share=0.6).state == "unknown"
    assert floor.kinds == []


def test_someone_briefly_hidden_does_not_clear_a_breach():
    floor = Floor(max_people=1)
    floor.run(2, INSIDE[:2])
    floor.run(2.6, INSIDE[:1])
    floor.run(1, INSIDE[:2])
    assert {judgement.zones["z"].state for judgement in floor.all[6:]} == {"over"}


def test_an_operations_limits_replace_the_zones_own():
    floor = Floor(max_people=1)
    assert floor.run(2, INSIDE[:3], limits=Limits(max_people=6)).state == "ok"
    assert floor.run(2, INSIDE[:3]).state == "over"


def test_a_new_plan_keeps_the_breach_and_applies_its_limit():
    floor = Floor(max_people=1)
    floor.run(2, INSIDE[:3])
    floor.rules.replan(plan_of(max_people=2))
    assert (floor.run(0.2, INSIDE[:3]).state, floor.all[-1].conditions[0].limit) == ("over", 2)
    floor.rules.replan(plan_of(max_people=9))
    assert floor.run(4, INSIDE[:3]).state == "ok"


def test_a_stay_goes_on_when_the_tracker_gives_the_person_a_new_number():
    floor = Floor(max_stay_s=10)
    floor.run(6, [(2, 2)])
    floor.run(1)
    floor.run(4, [(2.3, 2)], first_id=7)
    assert floor.kinds == ["stay"]


def test_people_who_take_turns_have_stays_of_their_own():
    floor = Floor(max_stay_s=10)
    for turn in range(4):
        floor.run(6, [(2, 2), (9, 9)] if turn % 2 else [(9, 9), (2, 2)])
    assert not any(judgement.conditions for judgement in floor.all)
    assert [round(stay.seconds) for judgement in floor.all for stay in judgement.stays] == [6, 6, 6]


def test_a_crowd_alarms_anywhere_but_brief_groups_here_and_there_do_not():
    floor = Floor(crowd_rules=[{"slug": "c", "name": "Crowd", "max_people": 2, "radius_m": 1}])
    group = np.array([(0, 0), (1, 0), (0, 1)])
    for x in range(-40, 40, 10):
        floor.run(0.6, group + np.array((x, 20)))
    assert not any(judgement.conditions for judgement in floor.all)
    floor.run(2, np.vstack([group + 30, group - 30]))
    assert floor.kinds == ["crowd", "crowd"]


def crossings(path):
    floor = Floor(lines=[{"slug": "door", "name": "Door", "start": (0, -2), "end": (0, 2)}])
    for point in path:
        floor.run(0.2, [point] if point is not None else [])
    return [crossing.forward for judgement in floor.all for crossing in judgement.crossings]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([(1, 0), (-1, 0)], [True]),
        ([(-1, 0), (1, 0), (-1, 1)], [False, True]),
        ([(1, 3), (-1, 3)], []),
        ([(1, 0), (-0.1, 0), (0.1, 0), (-0.2, 0), (1, 0)], []),
        ([(1, 0), None, None, (-1, 0)], [True]),
        ([(1, 0), (1, 3), (-1, 3), (-1, 0), (1, 0)], [False]),
    ],
)
def test_crossings_count_by_direction(path, expected):
    assert crossings(path) == expected


@pytest.mark.parametrize("seed", range(10))
def test_the_crossings_of_any_walk_alternate_and_add_up_to_where_it_ends(seed):
    rng = np.random.default_rng(seed)
    xs = [1.0, *rng.normal(0, 0.4, 150), rng.choice([-1.0, 1.0])]
    found = crossings([(x, rng.uniform(-1.9, 1.9)) for x in xs])
    assert found == [number % 2 == 0 for number in range(len(found))]
    assert len(found) % 2 == (xs[-1] < 0)
