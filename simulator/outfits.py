"""A person's figure as capsules between their joints, and what they wear."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.bodies import ANKLE, ELBOW, HAND, HEAD, HIP, KNEE, NECK, PELVIS, POSES, SHOULDER, TOE
from vision.arrays import Floats

SKINS = [(150, 180, 225), (125, 160, 210), (100, 140, 190), (70, 100, 150), (50, 68, 100)]
HAIRS = [(22, 22, 25), (28, 30, 36), (35, 50, 75), (70, 110, 145), (150, 150, 150)]
HELMETS = [(240, 240, 240), (30, 215, 245), (30, 215, 245), (200, 110, 30), (45, 50, 210), (30, 130, 245)]
VESTS = [(40, 240, 205), (25, 120, 250), (50, 225, 235)]
TOPS = [(110, 62, 35), (160, 100, 50), (95, 95, 95), (38, 36, 36), (220, 220, 215), (50, 50, 165), (65, 100, 60)]
TROUSERS = [(80, 48, 30), (115, 78, 50), (36, 34, 34), (75, 75, 75), (95, 125, 145)]
REFLECTIVE = (225, 225, 220)


def _parts(joints: Floats) -> list[tuple[str, float, Floats, Floats]]:
    """Each capsule of one pose: what covers it, its radius and its ends."""
    head, neck, pelvis = joints[HEAD], joints[NECK], joints[PELVIS]
    up = (head - neck) / np.linalg.norm(head - neck)
    left = np.array([0, 1.0, 0])
    ahead = np.cross(left, up)
    parts = [
        ("skin", 0.048, neck - up * 0.03, head),
        ("skin", 0.082, head - up * 0.035 + ahead * 0.015, head + up * 0.015 + ahead * 0.01),
        ("hair", 0.088, head - ahead * 0.02, head + up * 0.035 - ahead * 0.005),
        ("helmet", 0.108, head + up * 0.055 - ahead * 0.02, head + up * 0.055 + ahead * 0.012),
        (
            "helmet",
            0.035,
            head + up * 0.03 + ahead * 0.115 - left * 0.04,
            head + up * 0.03 + ahead * 0.115 + left * 0.04,
        ),
        ("top", 0.068, joints[SHOULDER], joints[SHOULDER + 1]),
        ("trousers", 0.112, pelvis - left * 0.06, pelvis + left * 0.06),
    ]
    spine = neck - pelvis
    for twin, side in enumerate((left, -left)):
        shoulder, elbow, hand, hip, knee, ankle, toe = joints[
            np.add([SHOULDER, ELBOW, HAND, HIP, KNEE, ANKLE, TOE], twin)
        ]
        parts += [
            ("trunk", 0.12, pelvis + spine * 0.24 + side * 0.045, pelvis + spine * 0.77 + side * 0.07),
            ("top", 0.053, shoulder, elbow),
            ("forearm", 0.043, elbow, hand + (elbow - hand) * 0.22),
            ("hand", 0.038, hand + (elbow - hand) * 0.12, hand + (hand - elbow) * 0.1),
            ("trousers", 0.083, hip, knee),
            ("trousers", 0.062, knee, ankle + (knee - ankle) * 0.12),
            ("shoe", 0.048, ankle, toe),
        ]
    return parts


COVERS = [cover for cover, *_ in _parts(POSES[0])]
RADII_M = np.array([radius_m for _, radius_m, *_ in _parts(POSES[0])])
ENDS: Floats = np.array([[end for *_, a, b in _parts(pose) for end in (a, b)] for pose in POSES])


@dataclass(frozen=True)
class Outfit:
    """A row for each capsule."""

    radii_m: Floats  # 0 for what is not worn
    colours: Floats
    stripes: Floats  # the colour of the two bands round it
    gloss: Floats


@lru_cache(maxsize=8192)
def outfit(seed: int, person: int) -> Outfit:
    rng = np.random.default_rng([seed, person, 4])

    def pick(palette: list[tuple[int, int, int]]) -> Floats:
        colour: Floats = np.array(palette[rng.integers(len(palette))]) * rng.uniform(0.85, 1.1) + rng.normal(0, 4, 3)
        return colour

    skin, top = pick(SKINS), pick(TOPS) if rng.random() < 0.85 else rng.uniform(30, 220, 3)
    vest, helmet, build = rng.random() < 0.5, rng.random() < 0.65, rng.uniform(0.9, 1.18)
    colours = {
        "skin": skin,
        "hair": pick(HAIRS),
        "helmet": pick(HELMETS),
        "top": top,
        "trunk": pick(VESTS) if vest else top,
        "forearm": skin if rng.random() < 0.3 else top,
        "hand": skin if rng.random() < 0.6 else pick(TOPS),
        "trousers": top if rng.random() < 0.2 else pick(TROUSERS),
        "shoe": pick(HAIRS[:3]),
    }
    stripes = {**colours, "trunk": REFLECTIVE} if vest else colours
    sizes = {"helmet": float(helmet), "skin": 1.0, "hair": 1.0}
    return Outfit(
        RADII_M * [sizes.get(cover, build) for cover in COVERS],
        np.array([colours[cover] for cover in COVERS], np.float32),
        np.array([stripes[cover] for cover in COVERS], np.float32),
        np.array([90 if cover == "helmet" else 8 for cover in COVERS], np.float32),
    )
