"""Which takes are kept from training, so that the report's scores are honest."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from vision.actions.scoring import Take
from vision.actions.spec import STEP_S

SHARE = 0.2
TAIL_SHARE = 0.3


def hold_apart(takes: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """Takes to learn from and takes to score on. Every action stays among the first, even if none is scored."""
    if any(take.clip.held_out for take in takes):
        return [take for take in takes if not take.clip.held_out], [take for take in takes if take.clip.held_out]
    by_subject = len({take.clip.subject for take in takes}) > 1
    groups = defaultdict(list)
    for number, take in enumerate(takes):
        groups[take.clip.subject if by_subject else str(number)].append(take)
    actions, apart = _actions(takes), list[str]()
    for name in sorted(groups, key=lambda name: zlib.crc32(name.encode())):
        rest = [take for other in groups.keys() - {name, *apart} for take in groups[other]]
        if _actions(groups[name]) and _actions(rest) == actions:
            apart.append(name)
        if len(apart) >= round(SHARE * len(groups)) and apart:
            break
    if apart:
        learning = [take for name, group in groups.items() if name not in apart for take in group]
        return learning, [take for name in apart for take in groups[name]]
    heads, tails = ([take for take in side if len(take.trace)] for side in zip(*map(_cut, takes), strict=True))
    return (heads, tails) if _actions(heads) == actions and _actions(tails) else (list(takes), [])


def _actions(takes: Sequence[Take]) -> set[str]:
    return {segment.action for take in takes for segment in take.clip.segments if _within(take, segment.start)}


def _within(take: Take, time_s: float) -> bool:
    return 0 <= round((time_s - take.offset_s) / STEP_S) < len(take.trace)


def _cut(take: Take) -> tuple[Take, Take]:
    """In two, at the start of the segment that is nearest to where the tail should begin."""
    starts = [step for segment in take.truth if (step := round(segment.start / STEP_S))]
    step = min(starts, key=lambda step: abs(step - (1 - TAIL_SHARE) * len(take.trace)), default=len(take.trace))
    return Take(take.clip, take.trace[:step]), Take(take.clip, take.trace[step:], step * STEP_S)
