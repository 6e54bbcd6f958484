"""One alarm for each breach of a rule, from when it is held until it is seen to have ended."""

import math
from dataclasses import dataclass, replace

from twin.alarms.episodes import Episode
from twin.alarms.models import Kind
from twin.alarms.witnesses import from_recording, place_of, stand_in, witnesses
from twin.plan.limits import CrowdRule, Zone
from twin.plan.workshop import Plan
from twin.rules.findings import Condition, Judgement
from twin.snapshots import Snapshot

SETTLE_S = 3.0  # for the tracker to find everyone again
DRIFT_M = 2.0  # how much further than its own width a crowd may move and be the same one


@dataclass(slots=True)
class _Breach:
    episode: Episode
    eyes: list[str] | None = None  # the cameras that saw it; not known after a restart
    doubted: bool = False  # the rules have lost it without seeing it end
    quiet_from: float | None = None


class Breaches:
    def __init__(self, carried_over: list[Episode]) -> None:
        """The rules remember nothing of the alarms that were open before a restart, so their silence proves nothing."""
        self._open = [_Breach(episode, doubted=True) for episode in carried_over]

    def follow(self, plan: Plan, snapshot: Snapshot, judgement: Judgement) -> list[Episode]:
        """The alarms that are open, and those that closed just now."""
        waiting, self._open = self._open, []
        for condition in judgement.conditions:
            if breach := _same(plan, condition, waiting):
                waiting.remove(breach)
            else:
                breach = _Breach(_opened(plan, snapshot, condition))
            if breach.eyes is None:
                breach.eyes = [slug for slug in _eyes(plan, breach.episode) if _works(snapshot, slug)]
            breach.episode, breach.doubted, breach.quiet_from = _continued(breach.episode, condition), False, None
            self._open.append(breach)
        closed = []
        for breach in waiting:
            if _has_ended(breach, plan, snapshot, judgement):
                closed.append(replace(breach.episode, closed=snapshot["time"]))
            else:
                breach.episode = replace(breach.episode, value=None)
                self._open.append(breach)
        return closed + [breach.episode for breach in self._open]


def _rule(plan: Plan, kind: str, subject: str) -> Zone | CrowdRule | None:
    rules: tuple[Zone | CrowdRule, ...] = plan.crowd_rules if kind == Kind.CROWD else plan.zones
    return next((rule for rule in rules if rule.slug == subject), None)


def _same(plan: Plan, condition: Condition, breaches: list[_Breach]) -> _Breach | None:
    def apart_m(breach: _Breach) -> float:
        return math.dist(condition.xy, (breach.episode.x or 0.0, breach.episode.y or 0.0))

    alike = [b for b in breaches if (b.episode.kind, b.episode.subject) == (condition.kind, condition.subject)]
    if isinstance(rule := _rule(plan, condition.kind, condition.subject), CrowdRule):
        alike = [breach for breach in alike if apart_m(breach) <= 2 * rule.radius_m + DRIFT_M]
    return min(alike, key=apart_m, default=None)


def _opened(plan: Plan, snapshot: Snapshot, condition: Condition) -> Episode:
    rule = _rule(plan, condition.kind, condition.subject)
    episode = Episode(
        kind=condition.kind,
        subject=condition.subject,
        name=rule.name if rule else condition.subject,
        opened=snapshot["time"],
        operation=(snapshot["zones"][rule.slug].get("operation_name") or "") if isinstance(rule, Zone) else "",
        x=condition.xy[0],
        y=condition.xy[1],
        simulated=plan.simulated,
    )
    return replace(episode, recording=from_recording(plan, witnesses(plan, place_of(plan, episode))))


def _continued(episode: Episode, condition: Condition) -> Episode:
    """Rounded, so that the row is not written again at every tick."""
    value = round(condition.value, 0 if condition.kind == "stay" else 3)
    x, y = (round(metres, 1) for metres in condition.xy)
    return replace(episode, value=value, peak=max(value, episode.peak or 0), limit=condition.limit, x=x, y=y)


def _eyes(plan: Plan, episode: Episode) -> list[str]:
    return [camera.slug for camera in witnesses(plan, place_of(plan, episode))]


def _works(snapshot: Snapshot, camera: str) -> bool:
    """A camera that has been removed is not waited for."""
    return camera not in snapshot["cameras"] or snapshot["cameras"][camera]["status"] == "ok"


def _has_ended(breach: _Breach, plan: Plan, snapshot: Snapshot, judgement: Judgement) -> bool:
    episode, time = breach.episode, snapshot["time"]
    rule = _rule(plan, episode.kind, episode.subject)
    if rule is None or (isinstance(rule, Zone) and not breach.doubted):
        return True  # a zone's rules hold a breach for as long as they cannot see
    if breach.eyes is None:
        breach.eyes = _eyes(plan, episode)
    failed = [slug for slug in breach.eyes if not _works(snapshot, slug)]
    watched, wait_s = not failed, SETTLE_S + rule.hold_s + rule.release_s
    if isinstance(rule, Zone):
        status = judgement.zones[rule.slug]
        watched = status.covered or (watched and status.count is not None)
        if episode.kind == Kind.STAY and status.count:
            wait_s += episode.limit or 0  # whoever is there may be the same person, whose clock has started again
    elif failed and (place := place_of(plan, episode)):
        watched = stand_in(plan, place, [slug for slug in snapshot["cameras"] if _works(snapshot, slug)], failed)
    if not watched:
        breach.doubted, breach.quiet_from = True, None
        return False
    breach.quiet_from = min(time, time if breach.quiet_from is None else breach.quiet_from)
    return not breach.doubted or time - breach.quiet_from >= wait_s
