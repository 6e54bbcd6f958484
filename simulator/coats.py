"""A coat and a helmet on a stand: what a detector takes for a person who never moves."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from simulator.bodies import Bodies
from simulator.outfits import COVERS, RADII_M, REFLECTIVE, Outfit

CLOTH, HELMET, STEEL = (25, 120, 250), (30, 215, 245), (70, 70, 75)
ROD_M = 0.016


def with_coats(bodies: Bodies, xy: ArrayLike) -> Bodies:
    """The coats come last, each in the shape of someone standing, so that a sensor gives it a box."""
    coats = Bodies.placed(xy)

    def joined(name: str) -> np.ndarray:
        own, added = getattr(bodies, name), getattr(coats, name)
        lead = bodies.pose.shape[:-1]
        return np.concatenate([own, np.broadcast_to(added, (*lead, *added.shape))], axis=len(lead))

    return Bodies(*map(joined, ("xy", "heading_rad", "pose", "height_m")))


@cache
def coat_outfit() -> Outfit:
    """Rods for legs and neck, and no face, hands or hair."""
    cloth = {"top": 1.15, "trunk": 1.25, "forearm": 1.2, "helmet": 1.0}
    rods = {"trousers", "shoe", "skin"}
    radii_m = [
        size_m * cloth.get(cover, 0) or ROD_M * (cover in rods) for cover, size_m in zip(COVERS, RADII_M, strict=True)
    ]
    colours = [HELMET if cover == "helmet" else CLOTH if cover in cloth else STEEL for cover in COVERS]
    stripes = [REFLECTIVE if cover == "trunk" else colour for cover, colour in zip(COVERS, colours, strict=True)]
    gloss = [8 if colour == CLOTH else 90 for colour in colours]
    return Outfit(np.array(radii_m), *(np.array(values, np.float32) for values in (colours, stripes, gloss)))
