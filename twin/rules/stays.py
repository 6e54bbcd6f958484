"""How long each person has been in a zone."""

import math
from collections.abc import Container
from dataclasses import dataclass

LOST_S = 5.0  # a track may be lost for this long and still be the same stay
BLIND_S = 120.0  # and for this long while less of the zone is in view than when it was lost
OVERLAP_S = 3.0  # a person's new track may start this long before the old one is given up
HANDOVER_M = 2.0

Point = tuple[float, float]


@dataclass(slots=True)
class _Visit:
    entered: float
    last_seen: float
    xy: Point
    seen_share: float
    appeared: bool  # the track began inside the zone, so it may be someone who was there already
    missed_from: float = math.inf


class Visits:
    """The stays in progress in one zone."""

    def __init__(self) -> None:
        self._visits: dict[int, _Visit] = {}

    def update(
        self,
        time: float,
        inside: dict[int, Point],
        tracks: Container[int],
        earlier_tracks: Container[int],
        seen_share: float,
        release_s: float,
    ) -> list[float]:
        """Follow the tracks ``inside``, among all ``tracks``; returns the lengths of the stays that ended."""
        for track, xy in inside.items():
            if visit := self._visits.get(track):
                visit.last_seen, visit.xy, visit.seen_share, visit.missed_from = time, xy, seen_share, math.inf
            else:
                self._visits[track] = _Visit(time, time, xy, seen_share, appeared=track not in earlier_tracks)
        if len(self._visits) == len(inside):
            return []
        ended = []
        newcomers = [self._visits[t] for t in inside if self._visits[t].appeared]
        for track in [track for track in self._visits if track not in inside]:
            visit, lost = self._visits[track], track not in tracks
            if lost and (heir := _heir(visit, newcomers)):
                heir.entered, heir.appeared = min(heir.entered, visit.entered), False
                del self._visits[track]
                continue
            blind = lost and seen_share < visit.seen_share and time - visit.last_seen < BLIND_S
            visit.missed_from = time if blind else min(visit.missed_from, time)
            if not blind and time - visit.missed_from >= (max(LOST_S, release_s) if lost else release_s):
                ended.append(visit.last_seen - visit.entered)
                del self._visits[track]
        return ended

    def longest_s(self) -> float:
        return max((visit.last_seen - visit.entered for visit in self._visits.values()), default=0.0)


def _heir(lost: _Visit, newcomers: list[_Visit]) -> _Visit | None:
    """The new track that is most likely the lost one's person."""
    near = (
        visit
        for visit in newcomers
        if visit.appeared and visit.entered >= lost.last_seen - OVERLAP_S and math.dist(visit.xy, lost.xy) <= HANDOVER_M
    )
    return min(near, key=lambda visit: math.dist(visit.xy, lost.xy), default=None)
