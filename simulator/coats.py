"""A coat and a helmet on a stand: what a detector takes for a person who never moves."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simulator.bodies import Bodies
from simulator.outfits import COVERS, RADII_M, REFLECTIVE, Outfit

CLOTH, HELMET, STEEL = (25, 120, 250), (30, 215, 245), (70, 70, 75)
ROD_M, SHIN_RADIUS_M = 0.016, 0.07
LOOSENESS = 1.25


def with_coats(bodies: Bodies, xy: ArrayLike) -> Bodies:
    """The coats come last, each in the shape of someone standing, so that a sensor gives it a box."""
    coats = Bodies.placed(xy)

    def joined(name: str) -> Any:
        own, added = getattr(bodies, name), getattr(coats, name)
        lead = bodies.pose.shape[:-1]
        return np.concatenate([own, np.broadcast_to(added, (*lead, *added.shape))], axis=len(lead))

    return Bodies(*map(joined, ("xy", "heading_rad", "pose", "height_m")))


@cache
def coat_outfit() -> Outfit:
    """Cloth down to the knees with rods below, and no face, hands or hair."""
    covers = np.array(COVERS)
    cloth = np.isin(covers, ("top", "trunk", "forearm")) | ((covers == "trousers") & (RADII_M > SHIN_RADIUS_M))
    helmet, rod = covers == "helmet", np.isin(covers, ("trousers", "shoe", "skin"))
    radii_m = np.select([cloth, helmet, rod], [RADII_M * LOOSENESS, RADII_M, ROD_M])
    colours = np.select([cloth[:, None], helmet[:, None]], [CLOTH, HELMET], STEEL).astype(np.float32)
    stripes = np.where((covers == "trunk")[:, None], REFLECTIVE, colours).astype(np.float32)
    return Outfit(radii_m, colours, stripes, np.where(cloth, 8, 90).astype(np.float32))
