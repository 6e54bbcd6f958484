"""A crew at work on a plan: exactly where everyone is at any time."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from simulator.bodies import PHASES, STRIDE_M, Activity, Bodies
from simulator.schedule import Crowding, Schedule, Trip
from simulator.walkways import BODY_M, walkways
from twin.plan.workshop import Plan
from vision.arrays import Floats
from vision.errors import InputError

MOST_WORKERS = 5000
MOST_WORKER_HOURS = 2000
SHORTEST_LOOP_S = 600.0  # a shorter run is the start of a loop this long, so that it too has its errands
TURN_S = 0.4
PASSING_M = 0.65  # the distance at which people pass each other
SIDESTEP_M = 1.6  # and from which they begin to step aside
SPELL_S = 14.0  # of one activity at a post
AT_POST = np.array([Activity.WORK] * 5 + [Activity.STAND] * 2 + [Activity.BEND])
POSES_AT_ONCE = 40_000


class World:
    """The same arguments give the same world. It never changes, so threads may share it; past its end it repeats."""

    def __init__(
        self,
        plan: Plan,
        workers: int = 40,
        seed: int = 0,
        duration_s: float = 600.0,
        crowd_every_s: float = 180.0,
        first_crowd_s: float = 2.0,
    ) -> None:
        if not 0 <= workers <= MOST_WORKERS:
            raise InputError("The number of workers must be from 0 to %(most)s.", most=MOST_WORKERS)
        if not 0 < duration_s * max(workers, 1) <= MOST_WORKER_HOURS * 3600:
            raise InputError(
                "A simulation must last more than no time, and at most %(most)s worker-hours.", most=MOST_WORKER_HOURS
            )
        self.plan, self.workers, self.seed, self.duration_s = plan, workers, seed, duration_s
        self._loop_s = max(duration_s, SHORTEST_LOOP_S)
        self._ways = walkways(plan)
        schedule = Schedule(plan, self._ways, workers, self._loop_s, Crowding(crowd_every_s, first_crowd_s), seed)
        rng = np.random.default_rng([seed, 1])
        self._height_m = rng.normal(1.72, 0.07, workers).clip(1.55, 1.92)
        self._habits = AT_POST[rng.integers(len(AT_POST), size=(workers, 64))]
        self._habits[~schedule.places.at_machine[:workers]] = Activity.STAND
        self._tempo = rng.uniform(0.8, 1.2, workers)
        # One timeline holds everyone's keyframes, one worker after another, so that one search places them all.
        self._starts_s = np.arange(workers) * (self._loop_s + 1)
        keyframes = [np.array([[-1.0, 0, 0, 0, 0]])]
        for worker, trips in enumerate(schedule.trips):
            post = (*self._ways.xy(schedule.places.cells[worker]), schedule.places.facing_rad[worker], -1)
            rows = np.vstack([(0, *post), *(_keyframes(trip, post) for trip in trips), (self._loop_s, *post)])
            rows[:, 0] += self._starts_s[worker]
            rows[:, 3] = np.unwrap(rows[:, 3])
            keyframes.append(rows)
        self._times, x, y, self._headings, doing = np.concatenate(keyframes).T.copy()
        self._places = x + 1j * y
        self._doing = doing.astype(int)
        self._walked_m = np.r_[0, np.abs(np.diff(self._places)).cumsum()]

    def at(self, time: float) -> Bodies:
        return self.during([time])[0]

    def during(self, times: ArrayLike) -> Bodies:
        """Everyone at each of these times: moments × people."""
        moments = np.asarray(times, float) % self._loop_s
        keys = self._starts_s[:, None] + moments  # by worker, since a search is far quicker over rising keys
        doing = self._doing[np.searchsorted(self._times, keys, side="right") - 1]
        spell = (moments * self._tempo[:, None] / SPELL_S + self._tempo[:, None] * 50).astype(int)
        doing = np.where(doing < 0, np.take_along_axis(self._habits, spell % self._habits.shape[1], axis=1), doing)
        cycles = np.where(doing == Activity.STAND, self._tempo[:, None] * 97, moments * self._tempo[:, None] / 2.5)
        cycles = np.where(doing == Activity.WALK, np.interp(keys, self._times, self._walked_m) / STRIDE_M, cycles)
        pose = doing * PHASES + (cycles * PHASES).astype(int) % PHASES
        heading = np.interp(keys, self._times, self._headings)
        return Bodies(self.positions(moments), heading.T, pose.T, np.broadcast_to(self._height_m, pose.T.shape))

    def positions(self, times: ArrayLike) -> Floats:
        """Moments × people × (x, y)."""
        keys = self._starts_s[:, None] + np.asarray(times, float) % self._loop_s
        before, now, after = (np.interp(keys + shift_s, self._times, self._places).T for shift_s in (-0.5, 0, 0.5))
        aside = _sidesteps(now, after - before)
        spare_m = np.maximum(self._ways.room_m[self._ways.cells(_pairs(now))] - BODY_M, 0)
        return _pairs(now + aside * np.minimum(1, np.minimum(spare_m, PASSING_M) / np.maximum(np.abs(aside), 1e-9)))

    def truth(self, fps: float = 5.0) -> Iterator[dict[str, Any]]:
        """``{"frame", "time", "people": [{"id", "x", "y"}]}`` for each moment."""
        times = np.arange(math.ceil(self.duration_s * fps)) / fps
        step = max(1, POSES_AT_ONCE // max(self.workers, 1))
        for first in range(0, len(times), step):
            for frame, spots in enumerate(self.positions(times[first : first + step]).round(3).tolist(), first):
                people = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(spots, 1)]
                yield {"frame": frame, "time": round(frame / fps, 3), "people": people}


def _pairs(places: Any) -> Floats:
    return np.stack([places.real, places.imag], axis=-1)


def _keyframes(trip: Trip, post: tuple[float, ...]) -> Floats:
    """Rows of time, x, y, heading, and the activity from then on (-1: whatever the post calls for)."""
    steps = np.diff(trip.path, axis=0)
    along_m = np.concatenate([[0], np.hypot(*steps.T).cumsum()])
    out = np.empty((len(along_m), 5))
    out[:, 0], out[:, 1:3], out[:, 4] = along_m * (trip.walk_s / along_m[-1]), trip.path, Activity.WALK
    out[1:, 3] = np.arctan2(steps[:, 1], steps[:, 0])
    out[0, 3] = out[1, 3]
    back = out[::-1] + np.array([0, 0, 0, math.pi, 0])
    back[:, 0] = trip.end_s - back[:, 0]
    out[:, 0] += trip.start_s
    out[0, 3], back[-1, 3:] = post[2], post[2:]
    turn_s = min(TURN_S, trip.stay_s / 3)
    stay = [
        (time, *trip.path[-1], trip.facing_rad, trip.activity) for time in (out[-1, 0] + turn_s, back[0, 0] - turn_s)
    ]
    return np.concatenate([out, stay, back])


def _sidesteps(places: Any, velocities: Any) -> Any:
    """How far each walker steps aside to pass others, as complex numbers: across their closing course."""
    moments = np.repeat(np.arange(len(places)) * 2.0 * SIDESTEP_M, places.shape[1])
    spots, speeds = places.ravel(), velocities.ravel()
    tree = KDTree(np.column_stack([spots.real, spots.imag, moments]), balanced_tree=False, compact_nodes=False)
    a, b = tree.query_pairs(SIDESTEP_M, output_type="ndarray").T
    closing = speeds[a] - speeds[b]
    course = closing / np.maximum(np.abs(closing), 1e-9)
    offset = (spots[a] - spots[b]) * course.conj()  # real: along the course; imaginary: the gap as they pass
    ease = np.cos(np.abs(offset) * (math.pi / 2 / SIDESTEP_M)) ** 2 * np.minimum(np.abs(closing), 1)
    apart = 1j * course * np.where(offset.imag < 0, -1, 1) * np.maximum(PASSING_M - np.abs(offset.imag), 0) * ease
    share = np.abs(speeds[a]) / np.maximum(np.abs(speeds[a]) + np.abs(speeds[b]), 1e-9)
    aside = np.zeros_like(spots)
    np.add.at(aside, a, apart * share)
    np.add.at(aside, b, apart * (share - 1))
    return aside.reshape(places.shape)
