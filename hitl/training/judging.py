"""Whether a candidate may take the live model's place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from django.utils.translation import gettext_noop

Scores: TypeAlias = Mapping[str, float]

ROUNDING = 1e-9


@dataclass(frozen=True)
class Judgement:
    accepted: bool
    reason: str  # a sentence with %(name)s fields, marked with gettext_noop
    fields: Mapping[str, object] = field(default_factory=dict)  # "measure" holds a score's key, and shows as its label


Judge: TypeAlias = Callable[[Scores, Scores | None], Judgement]  # the candidate's, and the live model's if there is one


def no_worse(**tolerances: float) -> Judge:
    """Refuse a candidate that falls short of the live model by more than the tolerance, on the first such measure."""

    def judge(candidate: Scores, live: Scores | None) -> Judgement:
        if live is None:
            return Judgement(True, gettext_noop("It is the first model for this job."))
        if any(scores.get(measure) is None for scores in (candidate, live) for measure in tolerances):
            return Judgement(False, gettext_noop("Too little data was kept apart to compare it with the live model."))
        for measure, tolerance in tolerances.items():
            if not candidate[measure] >= live[measure] - tolerance - ROUNDING:
                return Judgement(
                    False,
                    gettext_noop("%(measure)s fell from %(live)s to %(candidate)s on the data kept apart."),
                    {"measure": measure, "live": f"{live[measure]:.3f}", "candidate": f"{candidate[measure]:.3f}"},
                )
        return Judgement(True, gettext_noop("It is no worse than the live model on the data kept apart."))

    return judge
