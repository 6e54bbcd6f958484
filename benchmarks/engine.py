"""What a tick of the engine costs, in CPU time on one core: ``python -m benchmarks.engine``.

A tick takes in one frame of every camera, tracks, judges the zones and makes the snapshot.
"""

import math
import time
from itertools import chain, product

import numpy as np

from simulator.bodies import Activity, Bodies
from simulator.hall import demo_plan, hung_camera, rectangle
from simulator.sensor import Flaws, Sensor
from twin.engine import Engine
from twin.observations import Observation
from twin.plan.cameras import Camera
from twin.plan.limits import Zone
from twin.plan.workshop import Plan
from twin.tracking.masks import Mask

FPS = 5
SECONDS = 10
WARM_TICKS = 10


def hall(width_m: float, depth_m: float, cameras: list[Camera], zones_a_side: int) -> Plan:
    across, down = width_m / zones_a_side, depth_m / zones_a_side
    zones = tuple(
        Zone(
            slug=f"zone-{i}-{j}",
            name="Zone",
            polygon=rectangle(i * across, j * down, (i + 1) * across, (j + 1) * down),
            max_people=100,
        )
        for i, j in product(range(zones_a_side), repeat=2)
    )
    return Plan(slug="hall", name="Hall", floor=rectangle(0, 0, width_m, depth_m), cameras=tuple(cameras), zones=zones)


def crowded_hall() -> Plan:
    """Four cameras that each see nearly the whole floor."""
    spots = product((-5, 29), (-5, 29))
    return hall(
        24,
        24,
        [
            hung_camera(f"camera-{n}", "Camera", at, (9.5 + at[0] / 5, 9.5 + at[1] / 5), 72)
            for n, at in enumerate(spots)
        ],
        2,
    )


def plant() -> Plan:
    """A hundred cameras that look straight down, overlapping."""
    spots = [(5.5 + 11 * i, 4.0 + 8 * j) for i, j in product(range(10), repeat=2)]
    return hall(110, 80, [hung_camera(f"camera-{n}", "Camera", at, at, 100) for n, at in enumerate(spots)], 7)


def film(plan: Plan, people: int) -> list[list[Observation]]:
    """Everyone keeps walking, which is harder to follow than work, each round a circle of their own."""
    rng = np.random.default_rng(1)
    centres = rng.uniform(np.min(plan.floor, axis=0) + 2, np.max(plan.floor, axis=0) - 2, (people, 2))
    phase, pace = rng.uniform(0, math.tau, people), rng.choice([-1, 1], people) * rng.uniform(0.3, 0.7, people)
    sensors = {camera.slug: Sensor(plan, model) for camera in plan.cameras if (model := camera.model())}
    ticks = []
    for frame in range(SECONDS * FPS):
        angle = phase + pace * frame / FPS
        bodies = Bodies.placed(centres + 2 * np.column_stack([np.cos(angle), np.sin(angle)]), Activity.WALK)
        boxes = {
            slug: sensor.boxes(bodies, Flaws(missed=0.1), rng.integers(2**32).item())
            for slug, sensor in sensors.items()
        }
        ticks.append(
            [Observation.model_validate({"camera": s, "time": frame / FPS, "boxes": b}) for s, b in boxes.items()]
        )
    return ticks


def measure(name: str, plan: Plan, people: int, target_ms: float = math.nan, *, masked: bool = False) -> None:
    engine, ticks, costs_ms = Engine(plan), film(plan, people), []
    if masked:  # on each camera, a false detection that is there in every frame
        engine.mask([Mask(camera.slug, (0.5, 0.3, 0.55, 0.38), math.inf) for camera in plan.cameras])
        for observation in chain.from_iterable(ticks):
            observation.boxes.append((544, 211, 598, 268, 0.7))
    for observations in ticks:
        now, began = observations[0].time, time.process_time()
        for observation in observations:
            engine.observe(observation, now)
        tick = engine.step(now)
        costs_ms.append((time.process_time() - began) * 1000)
    boxes = np.mean([sum(len(observation.boxes) for observation in observations) for observations in ticks])
    median_ms, high_ms = np.percentile(costs_ms[WARM_TICKS:], [50, 95])
    target = "" if math.isnan(target_ms) else f"{target_ms:g}"
    print(
        f"| {name} | {boxes:.0f} | {len(tick.ids)} | {costs_ms[0]:.0f} | {median_ms:.1f} | {high_ms:.1f} | {target} |"
    )


def main() -> None:
    print("| scene | boxes a tick | people counted | first tick ms | median ms | 95th percentile ms | target ms |")
    print("|---" * 7 + "|")
    measure("19 cameras, 60 people", demo_plan(), 60)
    measure("the same, with 19 suppressions", demo_plan(), 60, masked=True)
    measure("4 cameras, 300 people", crowded_hall(), 300, 12)
    measure("100 cameras, 1,000 people", plant(), 1000, 1000 / FPS)


if __name__ == "__main__":
    main()
