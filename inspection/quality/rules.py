"""From what was found on a part to its verdict and route."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from inspection.quality.defects import Defect
from inspection.quality.models import Product, Route, Rule, Verdict
from vision.inspection.results import GOOD, Result


class Ruling(NamedTuple):
    verdict: str
    route: str


PASSED = Ruling(Verdict.PASS, Route.NEXT)
PENDING = Ruling(Verdict.REVIEW, Route.HOLD)


def apply_rules(rules: Iterable[Rule], fail_route: str, label: str, defects: Sequence[Defect]) -> Ruling:
    """The gravest of the rulings on each defect. One of unknown size counts as larger than any limit."""
    closest_first = sorted(rules, key=lambda rule: (not rule.label, rule.up_to_mm or math.inf))
    found = [(defect.label, defect.length_mm or math.inf) for defect in defects]
    if label != GOOD and all(name != label for name, _ in found):
        found.append((label, math.inf))

    def ruling(name: str, length_mm: float) -> Ruling:
        for rule in closest_first:
            if rule.label in ("", name) and length_mm <= (rule.up_to_mm or math.inf):
                return Ruling(rule.verdict, rule.route)
        return Ruling(Verdict.FAIL, fail_route)

    return max((ruling(*each) for each in found), key=_gravity, default=PASSED)


def rule_on(result: Result, product: Product, defects: Sequence[Defect]) -> tuple[Ruling, str]:
    """On a model's finding, and why it is pending if it is. No tolerance passes a part with a tile in doubt."""
    if result.verdict == "review":
        return PENDING, result.reason
    ruling = apply_rules(product.rules.all(), product.fail_route, result.label, defects)
    return (PENDING, result.doubt) if ruling.verdict == Verdict.PASS and result.doubt else (ruling, "")


def _gravity(ruling: Ruling) -> tuple[bool, int]:
    return ruling.verdict == Verdict.FAIL, Route.values.index(ruling.route)
