"""How well ten clicked points, with 2 px of noise, place people in the simulator.

Each of the demo's 19 cameras is calibrated from random floor spots that it sees and then works alone, through the
engine, on flawless boxes. The same camera with its exact calibration shows how much of the error is not the clicks'.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from simulator.bodies import Bodies
from simulator.hall import demo_plan
from simulator.sensor import Sensor
from twin.engine import Engine
from twin.observations import Observation
from twin.plan.cameras import Camera, LensCalibration, PointPair, PointsCalibration
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from twin.tracking.obstacles import Obstacles
from vision.arrays import Floats
from vision.camera import CameraModel
from vision.errors import InputError

POINTS = 10
NOISE_PX = 2.0
PEOPLE = 6
APART_M = 2.0
TARGET_M = 0.25
FRAMES = 5


def model_of(camera: Camera) -> CameraModel:
    model = camera.model()
    assert model is not None
    return model


def spots_in_view(plan: Plan, rng: np.random.Generator) -> Floats:
    """Random free spots where the plan's one camera sees both the floor and a person's head."""
    spots = rng.uniform(np.min(plan.floor, axis=0), np.max(plan.floor, axis=0), (4000, 2))
    coverage, camera = Coverage(plan), plan.cameras[0].slug
    free = Obstacles(plan.walls, plan.doors, plan.machines).walkable(spots)
    return spots[free & coverage.sees(camera, spots, 0.0) & coverage.sees(camera, spots, 1.9)]


def clicked(camera: Camera, floor: Floats, rng: np.random.Generator, height_m: float | None = None) -> Camera:
    exact = model_of(camera).project(np.column_stack([floor, np.zeros(len(floor))]))
    pixels = (exact + rng.normal(0, NOISE_PX, exact.shape)).clip(0, camera.image_size)
    points = tuple(PointPair(pixel=uv, floor=xy) for uv, xy in zip(pixels.tolist(), floor.tolist(), strict=True))
    return camera.model_copy(update={"calibration": PointsCalibration(points=points, height_m=height_m)})


def spaced(spots: Floats) -> Floats:
    people = [spots[0]]
    for spot in spots[1:]:
        if len(people) < PEOPLE and cdist([spot], people).min() >= APART_M:
            people.append(spot)
    return np.array(people)


def misses_m(plan: Plan, camera: Camera, boxes: list[list[float]], people: Floats) -> list[float]:
    """For each person, the distance to the nearest one that the engine shows; infinite when it shows none."""
    engine = Engine(plan.model_copy(update={"cameras": (camera,)}))
    for frame in range(FRAMES):
        now = frame / camera.fps
        engine.observe(Observation.model_validate({"camera": camera.slug, "time": now, "boxes": boxes}), now)
        shown = engine.step(now).xy
    return [float(miss) for miss in cdist(people, shown).min(axis=1, initial=np.inf)]


def rehung(camera: Camera, height_m: float) -> Camera:
    """The same camera higher or lower, so that the solver's guess of 8 m is no help."""
    model = model_of(camera)
    lens = {"matrix": model.matrix, "rotation": model.rotation}
    lens["translation"] = -model.axes @ (*model.position[:2], height_m)
    calibration = LensCalibration.model_validate({key: value.tolist() for key, value in lens.items()})
    return camera.model_copy(update={"calibration": calibration})


def trials(camera: Camera, count: int, rng: np.random.Generator) -> Iterator[tuple[str, list[float]]]:
    plan = demo_plan().model_copy(update={"cameras": (camera,)})
    model = model_of(camera)
    sensor, spots = Sensor(plan, model), spots_in_view(plan, rng)
    for _ in range(count):
        floor, people = rng.permutation(spots)[:POINTS], spaced(rng.permutation(spots))
        boxes = sensor.boxes(Bodies.placed(people, heading_rad=rng.uniform(0, 2 * np.pi)))
        ways = {
            "exact calibration": camera,
            "ten clicks": clicked(camera, floor, rng),
            "ten clicks and the height": clicked(camera, floor, rng, round(float(model.position[2]), 1)),
        }
        for way, calibrated in ways.items():
            try:
                yield way, misses_m(plan, calibrated, boxes, people)
            except InputError:
                yield way, [np.inf] * len(people)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5, help="for each camera and height")
    count, rng = parser.parse_args().trials, np.random.default_rng(0)
    print(
        "| cameras | calibration | people | median m | 95th percentile m | within 0.25 m |\n|---|---|---|---|---|---|"
    )
    for height_m in (8.0, 5.0, 12.0):
        misses: dict[tuple[str, str], list[float]] = defaultdict(list)
        for camera in demo_plan().cameras:
            kind = "straight down" if model_of(camera).axes[2, 2] < -0.999 else "slanted"
            for way, found in trials(rehung(camera, height_m), count, rng):
                misses[kind, way] += found
        for (kind, way), found in misses.items():
            median_m, high_m = np.quantile(found, [0.5, 0.95], method="higher")
            within = np.mean(np.array(found) <= TARGET_M)
            print(
                f"| {kind}, {height_m:g} m up | {way} | {len(found)} | {median_m:.2f} | {high_m:.2f} | {within:.1%} |"
            )


if __name__ == "__main__":
    main()
