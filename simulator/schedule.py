"""Who goes where, and when: errands that keep within the limits, and gatherings that break them."""

import heapq
import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from tqdm import tqdm

from simulator.bodies import Activity
from simulator.places import choose_places, zone_capacities
from simulator.walkways import NO_ZONE, Walkways
from twin.plan.workshop import Plan
from vision.arrays import Floats, Ints

AT_POST_S = 70.0  # on average, between errands
ERRAND_S = (4.0, 35.0)
GATHERING_S = (20.0, 45.0)
LARGEST_GROUP = 14
SHOULDER_TO_SHOULDER_M = 0.75
ERRAND_ACTIVITIES = (Activity.STAND, Activity.STAND, Activity.WORK, Activity.BEND, Activity.CROUCH)


@dataclass(frozen=True)
class Crowding:
    """Gatherings take the zones in turn, and then the open floor. The seed says which comes first."""

    every_s: float  # on average; 0 for none
    first_s: float


@dataclass(frozen=True)
class Trip:
    """From a worker's post along ``path``, a stay at its end, and back the same way."""

    start_s: float
    path: Floats
    walk_s: float
    stay_s: float
    facing_rad: float
    activity: Activity

    @property
    def end_s(self) -> float:
        return self.start_s + 2 * self.walk_s + self.stay_s


class Schedule:
    """Everyone is at their post at the start and at the end, so that it can be played in a loop."""

    def __init__(
        self, plan: Plan, ways: Walkways, workers: int, duration_s: float, crowding: Crowding, seed: int
    ) -> None:
        self._plan, self._ways, self._duration_s = plan, ways, duration_s
        self._rng = rng = np.random.default_rng(seed)
        self.places = choose_places(plan, ways, workers)
        self.trips: list[list[Trip]] = [[] for _ in range(workers)]
        self._xy = ways.xy(self.places.cells)
        self._speed = rng.uniform(1.0, 1.4, workers)
        self._back_s = np.zeros(workers)
        self._visiting = np.full(workers, NO_ZONE)
        self._taken_until_s = np.r_[np.full(workers, np.inf), np.zeros(len(self._xy) - workers)]
        self._capacity = zone_capacities(plan)
        self._post_zone = self.places.zone[:workers]
        self._residents = self._headcounts(self._post_zone)
        self._paired = np.array([*(zone.no_lone_working for zone in plan.zones), False])
        self._stay_s = np.array([*(zone.max_stay_s or np.inf for zone in plan.zones), np.inf])
        gathering, turn = -1, seed
        due = [(rng.uniform(0, AT_POST_S), worker) for worker in range(workers)]
        due += [(crowding.first_s, gathering)] if crowding.every_s and workers else []
        heapq.heapify(due)
        progress = tqdm(None, "Planning walks", int(duration_s), unit="s", disable=None, delay=3)
        while due and due[0][0] < duration_s:
            time, who = heapq.heappop(due)
            progress.update(int(time) - progress.n)
            if who == gathering:
                self._gather(time, turn)
                turn += 1
                heapq.heappush(due, (time + crowding.every_s * rng.uniform(0.6, 1.4), who))
                continue
            if self._back_s[who] <= time:
                self._run_errand(who, time)
            heapq.heappush(due, (max(time, self._back_s[who]) + 3 + rng.exponential(AT_POST_S), who))
        progress.close()

    def _run_errand(self, worker: int, time: float) -> None:
        places, rng, own = self.places, self._rng, self._post_zone[worker]
        visitors = self._headcounts(self._visiting[self._back_s > time])
        welcome = (self._residents + visitors + 1 < self._capacity) & ~(self._paired & (self._residents < 2))
        welcome &= not self._paired[own]  # a pair stays together
        welcome[own] = True
        free = (self._taken_until_s <= time) & welcome[places.zone]
        free = np.flatnonzero(free & self._ways.reaches(places.cells[worker], places.cells))
        if not len(free):
            return
        nearness = np.exp(-np.hypot(*(self._xy[free] - self._xy[worker]).T) / 12)
        appeal = np.cumsum(nearness * (1 + 4 * places.at_machine[free]))
        place = free[np.searchsorted(appeal, rng.uniform(0, appeal[-1]))]
        activity = ERRAND_ACTIVITIES[rng.integers(len(ERRAND_ACTIVITIES))] if places.at_machine[place] else None
        stay_s = min(rng.uniform(*ERRAND_S), self._stay_s[places.zone[place]] / 3)
        path, walk_s = self._walk(worker, places.cells[place])
        trip = Trip(time, path, walk_s, stay_s, places.facing_rad[place], activity or Activity.STAND)
        self._taken_until_s[place] = trip.end_s
        self._send(worker, trip, places.zone[place])

    def _gather(self, time: float, turn: int) -> None:
        """Call the nearest people who are at their posts, one or two more than are allowed, into a circle."""
        rng, zones = self._rng, self.places.zone
        idle = np.flatnonzero((self._back_s <= time) & ~self._paired[self._post_zone])
        staying = (self._back_s <= time) | self._paired[self._post_zone]
        wanted = self._capacity - self._headcounts(self._post_zone[staying]) + 1
        wanted[NO_ZONE] = min((rule.max_people + 2 for rule in self._plan.crowd_rules), default=5)
        choices = [
            zone
            for zone in (*range(len(self._plan.zones)), NO_ZONE)
            if 0
            < wanted[zone]
            <= min((self._post_zone[idle] != zone).sum() if zone != NO_ZONE else len(idle), LARGEST_GROUP)
            and (zones == zone).any()
        ]
        if not choices:
            return
        zone = choices[turn % len(choices)]
        spots, centre = self._ring(zone, wanted[zone] + rng.integers(2), time)
        idle = idle if zone == NO_ZONE else idle[self._post_zone[idle] != zone]
        nearest = idle[np.argsort(np.hypot(*(self._xy[idle] - centre).T))].tolist()
        walks = [
            (worker, spot, *self._walk(worker, spot))
            for worker, spot in zip(nearest, spots.tolist(), strict=False)
            if self._ways.reaches(self.places.cells[worker], spot)
        ]
        until_s = max((walk_s for *_, walk_s in walks), default=0) + rng.uniform(*GATHERING_S)
        for worker, _, path, walk_s in walks:
            facing_rad = math.atan2(*(centre - path[-1])[::-1])
            stay_s = until_s - walk_s + rng.uniform(0, 4)
            self._send(worker, Trip(time + rng.uniform(0, 2), path, walk_s, stay_s, facing_rad, Activity.STAND), zone)
        if zone != NO_ZONE:
            hosts = staying & (self._post_zone == zone)
            self._back_s[hosts], self._visiting[hosts] = np.maximum(self._back_s[hosts], time + until_s), NO_ZONE
        nearby = np.hypot(*(self._xy - centre).T) < 2.5
        self._taken_until_s[nearby] = np.maximum(self._taken_until_s[nearby], time + until_s)

    def _ring(self, zone: int, count: int, time: float) -> tuple[Ints, Floats]:
        """Cells for a circle of people, bent round whatever is in its way, and its centre: a roomy spot."""
        ways, radius_m = self._ways, max(0.7, count * SHOULDER_TO_SHOULDER_M / math.tau)
        cells = np.flatnonzero((ways.zone == zone) & ways.open)
        cells = cells if ways.on_border[cells].all() else cells[~ways.on_border[cells]]
        others, xy = KDTree(self._xy[self._taken_until_s > time]), ways.xy(cells)
        tried = self._rng.integers(len(cells), size=12)
        centre = xy[tried[np.minimum(ways.room_m[cells[tried]], others.query(xy[tried])[0]).clip(0, 2.5).argmax()]]
        nearest = np.argsort(np.abs(np.hypot(*(xy - centre).T) - radius_m), kind="stable")[: 60 * count]
        free = nearest[others.query(xy[nearest])[0] > SHOULDER_TO_SHOULDER_M]
        return ways.spread(cells[free], SHOULDER_TO_SHOULDER_M)[:count], centre

    def _headcounts(self, zones: Ints) -> Ints:
        return np.bincount(zones % len(self._capacity), minlength=len(self._capacity))

    def _walk(self, worker: int, cell: int) -> tuple[Floats, float]:
        path = self._ways.route(int(self.places.cells[worker]), int(cell))
        return path, float(np.hypot(*np.diff(path, axis=0).T).sum() / self._speed[worker])

    def _send(self, worker: int, trip: Trip, zone: int) -> None:
        if trip.walk_s > 0 and trip.end_s < self._duration_s - 1:
            self.trips[worker].append(trip)
            self._back_s[worker] = trip.end_s + 1
            self._visiting[worker] = NO_ZONE if zone == self._post_zone[worker] else zone
