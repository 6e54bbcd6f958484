"""What all of a world's cameras report, in the order that it would reach the server."""

import math
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from simulator.sensor import Flaws, Sensor
from simulator.world import POSES_AT_ONCE, World
from twin.observations import Observation

USUAL = Flaws()


def observe(world: World, flaws: Flaws = USUAL, fps: float | None = None) -> Iterator[tuple[float, Observation]]:
    """Each observation with its time of arrival. Calibrated cameras report, at ``fps`` or else at their own rates."""
    rng = np.random.default_rng([world.seed, 2])
    by_rate: dict[float, dict[str, Sensor]] = {}
    for camera in world.plan.cameras:
        if model := camera.model():
            by_rate.setdefault(fps or camera.fps, {})[camera.slug] = Sensor(world.plan, model)
    span_s = POSES_AT_ONCE / max(world.workers, 60) / max(by_rate, default=1) / 2
    waiting: list[tuple[float, str, float, list[list[float]]]] = []
    for span in range(math.ceil(world.duration_s / span_s)):
        start, end = span * span_s, min((span + 1) * span_s, world.duration_s)
        for rate, sensors in by_rate.items():
            times = (np.arange(math.ceil(start * rate), math.ceil(end * rate)) / rate).round(3)
            bodies = world.during(times)
            for slug, sensor in sensors.items():
                arrivals = (times + rng.uniform(0, flaws.late_s, len(times))).tolist()
                boxes = sensor.detect(bodies, flaws, rng)
                waiting += zip(arrivals, [slug] * len(times), times.tolist(), boxes, strict=True)
        waiting.sort(key=itemgetter(0))
        due = sum(row[0] < end - 0.001 for row in waiting) if end < world.duration_s else len(waiting)
        for arrival, slug, time, found in waiting[:due]:
            yield arrival, Observation.model_validate({"camera": slug, "time": time, "boxes": found})
        del waiting[:due]
