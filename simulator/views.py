"""Labelled pictures for training a detector: random cameras, colours, light, clutter and poses."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from simulator.bodies import PHASES, Activity, Bodies
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from simulator.walkways import Walkways, walkways
from twin.plan.workshop import Plan
from vision.arrays import Floats, Image
from vision.camera import CameraModel
from vision.images import jpeg_bytes
from vision.labels.coco import write_coco
from vision.labels.dataset import collect

VIEW_SIZE = (512, 320)
VIEWS_A_SCENERY = 10
ACTIVITY_SHARES = (0.2, 0.34, 0.2, 0.1, 0.1, 0.06)  # in the order of Activity
LOOSE_THINGS_A_M2 = 0.06


def write_views(plan: Plan, folder: Path, count: int, seed: int = 0) -> int:
    """Write a COCO folder, and give the number of people in it."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    labelled = []
    views = tqdm(_views(plan, count, seed), "Training views", count, unit="view", disable=None)
    for number, (picture, boxes) in enumerate(views):
        path = folder / "images" / f"simulated-{seed}-{number:05}.jpg"
        path.write_bytes(jpeg_bytes(picture, 92))
        labelled.append((path, [("person", box) for box in boxes.tolist()], False))
    write_coco(collect(labelled, ["person"]), folder / "annotations.json", "Simulated views, with exact boxes")
    return sum(len(boxes) for _, boxes, _ in labelled)


def _views(plan: Plan, count: int, seed: int) -> Iterator[tuple[Image, Floats]]:
    rng, ways = np.random.default_rng([seed, 5]), walkways(plan)
    spots = ways.xy(np.flatnonzero(ways.open))
    for first in range(0, count, VIEWS_A_SCENERY):
        litter = rng.choice(spots, min(round(len(spots) * ways.cell_m**2 * LOOSE_THINGS_A_M2 * rng.random()), 300))
        scenery = Scenery(plan, int(rng.integers(1, 2**31)), litter)
        for _ in range(min(VIEWS_A_SCENERY, count - first)):
            model = _camera(spots, rng)
            in_view = spots[model.in_view(np.column_stack([spots, np.full(len(spots), 0.9)]))]
            bodies = _people(ways, in_view if len(in_view) else spots, model, litter, rng)
            picture, boxes = Renderer(scenery, model, int(rng.integers(2**31))).labelled(bodies)
            yield _exposed(picture, rng), boxes


def _camera(spots: Floats, rng: np.random.Generator) -> CameraModel:
    """Two in five look straight down, or nearly."""
    target, height_m = rng.choice(spots), rng.uniform(4.5, 9.5)
    tilt = math.radians(rng.uniform(0.5, 12) if rng.random() < 0.4 else rng.uniform(15, 62))
    # The camera hangs over the floor: it stands off towards another spot of it.
    bearing = math.atan2(*(rng.choice(spots) - target)[::-1]) + rng.normal(0, 0.1)
    position = target + height_m * math.tan(tilt) * np.array([math.cos(bearing), math.sin(bearing)])
    width_m = rng.uniform(7, 17)
    fov_deg = math.degrees(2 * math.atan(width_m / 2 * math.cos(tilt) / height_m))
    return CameraModel.looking_at((*position, height_m), (*target, 0), min(fov_deg, 105), VIEW_SIZE)


def _people(ways: Walkways, spots: Floats, model: CameraModel, litter: Floats, rng: np.random.Generator) -> Bodies:
    """Some alone, some in groups, and some at machines."""
    at_machines = spots[ways.to_machine_m[ways.cells(spots)] < 0.8]
    nearness = np.linalg.norm(spots - model.position[:2], axis=1).clip(6) ** -3
    placed: list[Floats] = []
    for _ in range(rng.integers(4, 16) if rng.random() < 0.95 else 0):
        xy, choice = rng.choice(spots, p=nearness / nearness.sum()), rng.random()
        if placed and choice < 0.35:
            xy = placed[-1] + rng.normal(0, 0.7, 2)
        elif len(at_machines) and choice < 0.5:
            xy = rng.choice(at_machines)
        if ways.open[ways.cells(xy)] and np.hypot(*(np.vstack([litter, *placed]) - xy).T).min(initial=9) > 0.55:
            placed.append(xy)
    where, count = np.reshape(placed, (-1, 2)), len(placed)
    activity = rng.choice(len(Activity), count, p=ACTIVITY_SHARES)
    activity[(activity == Activity.LIE) & (ways.room_m[ways.cells(where)] < 0.9)] = Activity.CROUCH
    pose = activity * PHASES + rng.integers(PHASES, size=count)
    return Bodies(where, rng.uniform(0, math.tau, count), pose, rng.uniform(1.55, 1.92, count))


def _exposed(picture: Image, rng: np.random.Generator) -> Image:
    """Uneven light, a colour cast, soft focus and noise."""
    light = rng.normal(1, 0.09, (3, 4, 1)) * rng.normal(1, 0.04, 3) * rng.uniform(0.7, 1.2)
    exposed = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.2, 0.7)) * cv2.resize(light.astype(np.float32), VIEW_SIZE)
    noise = rng.standard_normal((*picture.shape[:2], 1), np.float32) * rng.uniform(0, 3)
    return np.asarray((exposed + noise).clip(0, 255), np.uint8)
