import random

import pytest

from twin.plan.limits import Limits, Zone
from twin.rules.operations import Claim, choose, longest_switch_s, relaxes

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
PRESS = Zone(
    slug="press",
    name="Press",
    polygon=SQUARE,
    max_people=4,
    operations=[
        {"slug": "pressing", "name": "Pressing", "max_people": 2},
        {"slug": "repair", "name": "Repair", "max_people": 6, "lasts_s": 900},
    ],
)


@pytest.mark.parametrize(
    ("claims", "reason", "most"),
    [
        ([], "normal", 4),
        ([Claim("page", "repair", 200)], "selected", 6),
        ([Claim("page", "repair", 100)], "normal", 4),
        ([Claim("api", "repair", 100)], "stale", 2),
        ([Claim("api", "repair", 100), Claim("page", "repair", 200)], "stale", 2),
        ([Claim("api", "removed", None)], "stale", 2),
        ([Claim("api", "", None), Claim("page", "repair", 200)], "conflict", 4),
        ([Claim("shift", "pressing", 200), Claim("page", "repair", 200)], "conflict", 2),
        ([Claim("shift", "repair", 200), Claim("api", "repair", 200)], "selected", 6),
        ([Claim("shift", "pressing", 200), Claim("page", "repair", 200, overrides_shift=True)], "selected", 6),
        ([Claim("shift", "pressing", 200), Claim("page", "repair", 50, overrides_shift=True)], "selected", 2),
        ([Claim("api", "pressing", 200), Claim("page", "repair", 200, overrides_shift=True)], "conflict", 2),
    ],
)
def test_what_sources_say_selects_the_limits(claims, reason, most):
    choice = choose(PRESS, claims, time=100)
    assert (choice.reason, choice.limits.max_people) == (reason, most)


def test_only_a_switch_that_can_relax_a_limit_must_end():
    assert [longest_switch_s(PRESS, slug) for slug in ("pressing", "repair", "")] == [None, 900, None]
    assert longest_switch_s(PRESS, "", overrides_shift=True) == 3600


def test_dropping_a_limit_relaxes_it_but_a_later_warning_does_not():
    assert relaxes(Limits(max_people=2), Limits(max_people=4, no_lone_working=True))
    assert not relaxes(Limits(max_people=4, warn_people=4), Limits(max_people=4, warn_people=2))


@pytest.mark.parametrize("seed", range(40))
def test_stale_or_conflicting_input_allows_nothing_that_any_candidate_forbids(seed):
    rng = random.Random(seed)

    def limits():
        return {
            "max_people": rng.choice([None, 2, 6]),
            "max_density": rng.choice([None, 0.1, 1.0]),
            "max_stay_s": rng.choice([None, 60, 600]),
            "no_lone_working": rng.random() < 0.3,
            "no_entry": rng.random() < 0.1,
        }

    operations = [{"slug": slug, "name": slug, **limits()} for slug in "abc"]
    zone = Zone(slug="z", name="Zone", polygon=SQUARE, operations=operations, **limits())
    claims = [Claim(rng.choice(["page", "api", "shift"]), slug, 200) for slug in rng.sample(["", *"abc"], 2)]
    stale = seed % 2
    chosen = choose(zone, claims + [Claim("api", "a", 50)] * stale, time=100).limits
    for candidate in [zone, *zone.operations] if stale else [zone.operation(c.operation) or zone for c in claims]:
        for name in ("max_people", "max_density", "max_stay_s"):
            assert getattr(candidate, name) is None or getattr(chosen, name) <= getattr(candidate, name)
        assert chosen.no_entry >= candidate.no_entry and chosen.no_lone_working >= candidate.no_lone_working
