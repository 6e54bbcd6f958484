"""Machines, benches, racks and loose things, built of solids that stay within the plan's outlines."""

from collections.abc import Iterator

import numpy as np
import shapely

from simulator.raster import Colour, Solid
from twin.plan.shapes import Machine
from vision.arrays import Floats

PAINTS = np.array([(150, 110, 55), (100, 135, 85), (205, 205, 200), (140, 140, 135), (160, 140, 70), (50, 125, 215)])
GOODS = np.array(
    [(105, 150, 190), (90, 130, 170), (170, 95, 40), (190, 190, 190), (60, 60, 170), (70, 70, 70), (50, 190, 225)]
)
STEEL, DARK, GLASS, WOOD, YELLOW = (165, 162, 158), (52, 50, 48), (85, 68, 48), (125, 165, 195), (40, 190, 230)
_ANGLES = np.arange(10) * np.pi / 5
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Footprint:
    """A rectangle on the floor. Places on it are shares of its length and of its depth."""

    def __init__(self, corner: Floats, along: Floats, across: Floats) -> None:
        self._corner, self._sides = corner, np.array(sorted((along, across), key=lambda side: -side @ side))
        self.length_m, self.depth_m = np.hypot(*self._sides.T).clip(0.01).tolist()

    def block(self, x: tuple[float, float], y: tuple[float, float], z_m: tuple[float, float], colour: Colour) -> Solid:
        shares = np.array([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])])
        return Solid(self._corner + shares @ self._sides, *z_m, colour)

    def drum(self, x: float, y: float, radius_m: float, z_m: tuple[float, float], colour: Colour) -> Solid:
        return Solid(self._corner + np.array([x, y]) @ self._sides + _CIRCLE * radius_m, *z_m, colour)

    def legs(self, top_m: float, bays: int, colour: Colour) -> Iterator[Solid]:
        wide, deep = 0.08 / self.length_m, 0.08 / self.depth_m
        for x in np.linspace(0, 1 - wide, bays + 1):
            for y in (0, 1 - deep):
                yield self.block((x, x + wide), (y, y + deep), (0, top_m), colour)


def machine_solids(machine: Machine, rng: np.random.Generator) -> Iterator[Solid]:
    shape, paint = shapely.Polygon(machine.polygon), _pick(PAINTS, rng)
    frame = shapely.oriented_envelope(shape)
    if not shape.area > 0.9 * frame.area:
        yield Solid(np.array(machine.polygon), 0, machine.height_m, paint)
        return
    a, b, _, d, _ = shapely.get_coordinates(frame)
    build = {"machine": _machine, "bench": _bench, "rack": _rack}[machine.kind]
    yield from build(Footprint(a, b - a, d - a), machine.height_m, paint, rng)


def loose_thing(xy: Floats, rng: np.random.Generator) -> Iterator[Solid]:
    """A pallet of boxes, a drum, a bollard or a bin: things of a person's size that are not one."""
    angle, colour = rng.uniform(0, np.pi), _pick(GOODS, rng)
    along, across = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    spot = Footprint(xy - along * 0.55 - across * 0.4, along * 1.1, across * 0.8)
    match rng.integers(4):
        case 0:
            yield spot.block((0, 1), (0, 1), (0, 0.14), WOOD)
            yield from _goods(spot, 0.14, 0.9, 2, rng)
        case 1:
            yield spot.drum(0.5, 0.5, 0.29, (0, 0.9), colour)
            yield spot.drum(0.5, 0.5, 0.24, (0.9, 0.91), colour * 0.75)
        case 2:
            for level in range(rng.integers(3, 7)):
                yield spot.drum(0.5, 0.5, 0.11, (level * 0.25, level * 0.25 + 0.25), DARK if level % 2 else YELLOW)
        case _:
            height_m = rng.uniform(0.3, 1.5)
            yield spot.block((0.3, 0.7), (0.25, 0.75), (0, height_m), colour)
            yield spot.block((0.28, 0.72), (0.22, 0.78), (height_m, height_m + 0.06), _pick(GOODS, rng))


def _machine(base: Footprint, height_m: float, paint: Floats, rng: np.random.Generator) -> Iterator[Solid]:
    split, roof_m = rng.uniform(0.62, 0.75), height_m * 0.88
    yield base.block((0, 1), (0, 1), (0, height_m * 0.08), DARK)
    yield base.block((0.02, split), (0.03, 0.97), (height_m * 0.08, roof_m), paint)
    yield base.block((split, 0.98), (0.06, 0.94), (height_m * 0.08, roof_m * 0.92), (208, 210, 210))
    yield base.block((0.08, split - 0.06), (0.02, 0.98), (roof_m * 0.2, roof_m * 0.93), (198, 200, 200))
    for left in (0.11, split / 2 + 0.02):
        yield base.block((left, left + split / 2 - 0.12), (0.01, 0.99), (roof_m * 0.48, roof_m * 0.85), GLASS)
    yield base.block((split + 0.04, 0.94), (0.02, 0.98), (roof_m * 0.5, roof_m * 0.8), DARK)
    yield base.block((split + 0.07, 0.91), (0.01, 0.99), (roof_m * 0.62, roof_m * 0.76), (200, 160, 90))
    yield base.block((0.02, split), (0.02, 0.98), (roof_m * 0.11, roof_m * 0.16), YELLOW)
    yield base.block((0.08, 0.3), (0.25, 0.75), (roof_m, height_m * 0.96), paint * 0.75)
    yield base.block((0.3, 0.9), (0.47, 0.53), (roof_m * 0.92, height_m * 0.91), DARK)
    yield base.drum(split - 0.17, 0.5, min(base.length_m * 0.1, base.depth_m * 0.2), (roof_m, height_m), STEEL)
    yield base.drum(0.93, 0.18, 0.05, (roof_m * 0.92, height_m), (70, 200, 70))
    for y in (0.62, 0.7, 0.78):
        yield base.block((split + 0.04, 0.94), (y, y + 0.03), (roof_m * 0.92, roof_m * 0.925), (110, 110, 110))


def _bench(base: Footprint, height_m: float, paint: Floats, rng: np.random.Generator) -> Iterator[Solid]:
    yield from base.legs(height_m * 0.9, 1, paint * 0.7)
    yield base.block((0.03, 0.35), (0.05, 0.95), (height_m * 0.15, height_m * 0.9), paint)
    yield base.block((0, 1), (0, 1), (height_m * 0.9, height_m), (WOOD, STEEL, (125, 145, 95))[rng.integers(3)])
    for _ in range(min(round(base.length_m * 2.5), 30)):
        size = (rng.uniform(0.08, 0.4, 2) / (base.length_m, base.depth_m)).clip(0, 0.9)
        x, y = rng.random(2) * (1 - size)
        top_m = height_m + rng.uniform(0.02, 0.16)
        yield base.block((x, x + size[0]), (y, y + size[1]), (height_m, top_m), _pick(GOODS, rng))


def _rack(base: Footprint, height_m: float, paint: Floats, rng: np.random.Generator) -> Iterator[Solid]:
    bays = int(np.clip(base.length_m / 1.5, 1, 20))
    yield from base.legs(height_m, bays, (150, 85, 35))
    for shelf_m in np.array([0.04, 0.37, 0.7]) * height_m:
        yield base.block((0, 1), (0.02, 0.98), (shelf_m, shelf_m + 0.08), (35, 115, 220))
        yield base.block((0.005, 0.995), (0.08, 0.92), (shelf_m + 0.08, shelf_m + 0.09), STEEL)
        yield from _goods(base, shelf_m + 0.09, height_m * 0.25, 2 * bays, rng)


def _goods(base: Footprint, bottom_m: float, most_m: float, count: int, rng: np.random.Generator) -> Iterator[Solid]:
    for slot in np.flatnonzero(rng.random(count) < 0.85):
        inset, top_m = rng.uniform(0.08, 0.2), bottom_m + most_m * rng.uniform(0.5, 1)
        x = ((slot + inset) / count, (slot + 0.92) / count)
        yield base.block(x, (inset, 1 - inset), (bottom_m, top_m), _pick(GOODS[:4], rng))


def _pick(palette: Floats, rng: np.random.Generator) -> Floats:
    colour: Floats = (palette[rng.integers(len(palette))] * rng.uniform(0.85, 1.1) + rng.normal(0, 5, 3)).clip(0, 255)
    return colour
