import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from inspection.quality.control import TAIL, control_chart
from inspection.quality.defects import Defect
from inspection.quality.models import Route, Rule
from inspection.quality.rules import apply_rules
from inspection.quality.shadow import Escapes, upper_bound

RULES = [
    Rule(label="scratches", verdict="fail", route="scrap"),
    Rule(label="scratches", up_to_mm=20, verdict="fail", route="rework"),
    Rule(label="scratches", up_to_mm=5, verdict="pass", route="next"),
    Rule(up_to_mm=1, verdict="pass", route="next"),
]


def defect(label, length_mm):
    return Defect(label, 0.9, (0, 0, 1, 1), length_mm and (length_mm / 2, length_mm), None)


@pytest.mark.parametrize(
    ("label", "defects", "expected"),
    [
        ("good", [], ("pass", "next")),
        ("scratches", [("scratches", 5)], ("pass", "next")),
        ("scratches", [("scratches", 5.1)], ("fail", "rework")),
        ("scratches", [("scratches", 21)], ("fail", "scrap")),
        ("scratches", [("scratches", None)], ("fail", "scrap")),
        ("scratches", [], ("fail", "scrap")),
        ("scratches", [("scratches", 2), ("patches", 3)], ("fail", "hold")),
        ("patches", [("patches", 0.5)], ("pass", "next")),
        ("patches", [("scratches", 2)], ("fail", "hold")),
    ],
)
def test_a_part_takes_the_gravest_rule_and_an_unmeasured_defect_counts_as_large(label, defects, expected):
    assert apply_rules(RULES, "hold", label, [defect(*each) for each in defects]) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["scratches", "patches"]), st.floats(0.1, 40)), min_size=2, max_size=5))
def test_one_more_defect_never_makes_the_route_milder(found):
    fewer, more = (apply_rules(RULES, "hold", found[0][0], [defect(*d) for d in some]) for some in (found[:-1], found))
    assert Route.values.index(more.route) >= Route.values.index(fewer.route)


@pytest.mark.parametrize(("escaped", "defective"), [(0, 59), (1, 93), (7, 40)])
def test_the_bound_is_the_exact_one_sided_interval(escaped, defective):
    exact = binomtest(escaped, defective, alternative="less").proportion_ci(0.95).high
    assert upper_bound(escaped, defective) == pytest.approx(exact)


def test_no_escape_in_a_handful_of_parts_proves_nothing():
    assert [Escapes(count, 0, 0.05).proven for count in (0, 58, 59)] == [False, False, True]
    assert (Escapes(0, 0, 0.05).needed, Escapes(10, 1, 0.05).needed) == (59, 93)


@pytest.mark.parametrize(("size", "rate"), [(1, 0.3), (20, 0.01), (300, 0.02), (100_000, 0.1)])
def test_a_steady_process_seldom_signals_and_its_limits_are_the_binomials(size, rate):
    defective = np.random.default_rng(0).binomial(size, rate, 3000)
    chart = control_chart(defective.tolist(), [size] * 3000)
    assert np.mean([bool(signal) for signal in chart.signals]) < 0.006
    assert chart.upper[0] * size == pytest.approx(binom.ppf(1 - TAIL, size, chart.centre), abs=0.01)


def test_a_large_bad_hour_cannot_raise_its_own_limit_and_a_small_shift_shows_as_a_run():
    assert control_chart([1] * 9 + [400], [50] * 9 + [2000]).signals == [""] * 9 + ["above"]
    assert control_chart([8, 12] * 20 + [5] + [14] * 9, [200] * 50).signals[-2:] == ["", "run"]
    assert control_chart([0] * 7, [50] * 7) is None
    assert not any(control_chart([0] * 20 + [1], [50] * 21).signals)
