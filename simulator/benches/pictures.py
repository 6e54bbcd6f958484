"""A bench's picture, with the outlines of its tools and the box of its gesture."""

import math
from functools import cache

import cv2
import numpy as np

from simulator.benches.canvas import Colour, Outline, block, oval, polygon, shade, stroke
from simulator.benches.furniture import DARK, EDGE_Y, STEEL, backdrop
from simulator.benches.scripts import SEWING, Bench
from simulator.benches.worker import SIZE_WH, Posture
from simulator.outfits import HAIRS, SKINS, TOPS
from vision.actions.skeleton import EARS, ELBOWS, HIPS, NECK, NOSE, SHOULDERS, WRISTS
from vision.arrays import Floats, Image

CLOTHS = [(176, 120, 70), (110, 96, 196), (120, 160, 96), (168, 110, 150)]
RED, YELLOW = (50, 50, 205), (30, 190, 245)
# By action: the tool, and its half outline as distances along it and half widths, from the grip.
TOOLS: dict[str, tuple[str, Colour, list[tuple[float, float]]]] = {
    "fit-screw": ("screwdriver", YELLOW, [(-22, 4), (-18, 6), (18, 6), (21, 2), (46, 1.5)]),
    "tighten": ("spanner", (225, 220, 215), [(-22, 4), (28, 3.5), (33, 10), (46, 8), (38, 0)]),
    "cut": ("saw", RED, [(-14, 7), (12, 7), (14, 11), (74, 6)]),
}
NOISE_LEVELS = 3


@cache
def _noise() -> Image:
    return np.random.default_rng(0).integers(0, NOISE_LEVELS + 1, (SIZE_WH[1] + 64, SIZE_WH[0], 3), np.uint8)


def draw(bench: Bench, posture: Posture, look: int = 0, frame: int = 0) -> tuple[Image, list[Outline]]:
    """``look`` chooses the worker and the cloth. A gesture's outline is its box."""
    image, xy = backdrop(bench).copy(), posture.xy
    skin, top = SKINS[(look + 1) % len(SKINS)], TOPS[(look + 1) % len(TOPS)]
    _body(image, xy, skin, top, HAIRS[look % len(HAIRS)])
    image[EDGE_Y:] = backdrop(bench)[EDGE_Y:]
    outlines = _cloth(image, posture, CLOTHS[look % len(CLOTHS)]) if bench is SEWING else _work(image, posture)
    for side in (1, 0):
        shoulder, elbow, wrist = xy[[SHOULDERS[side], ELBOWS[side], WRISTS[side]]]
        stroke(image, [shoulder + np.array([0, 6]), elbow], shade(top, 0.86), 24)
        stroke(image, [elbow, elbow + 0.85 * (wrist - elbow)], shade(top, 1.12), 19)
        stroke(image, [wrist, posture.grip(side)], skin, 14)
        oval(image, posture.grip(side), (10, 9), skin)
    row = frame * 7 % 64
    return cv2.add(image, _noise()[row : row + SIZE_WH[1]]), outlines


def _body(image: Image, xy: Floats, skin: Colour, top: Colour, hair: Colour) -> None:
    trunk = [*(xy[SHOULDERS] + [(4, 4), (-4, 4)]), *(xy[HIPS[::-1]] + [(10, 0), (-10, 0)])]
    polygon(image, trunk, top)
    stroke(image, [trunk[0], xy[NECK] - (0, 2), trunk[1]], top, 20)
    stroke(image, [xy[NECK], xy[HIPS].mean(axis=0)], shade(top, 0.7), 2)
    head = xy[EARS].mean(axis=0)
    stroke(image, [xy[NECK] - (0, 10), head], shade(skin, 0.86), 19)
    for ear in xy[EARS]:
        oval(image, ear, (4, 6), shade(skin, 0.92))
    oval(image, head, (21, 27), skin)
    oval(image, head - (0, 13), (23, 19), hair, (180, 360))
    for eye in xy[[14, 15]]:
        oval(image, eye + np.array([0, 3]), (2.5, 1.8), DARK)
    stroke(image, xy[NOSE] + [(0, -2), (2, 5), (-1, 6)], shade(skin, 0.78), 1)
    stroke(image, xy[NOSE] + [(-6, 13), (0, 14), (6, 13)], shade(skin, 0.62), 2)


def _tool(grip: Floats, angle: float, half: list[tuple[float, float]]) -> Floats:
    corners = np.array([*half, *((along, -width) for along, width in half[::-1])])
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(grip + corners @ np.array([[cos, sin], [-sin, cos]]))


def _work(image: Image, posture: Posture) -> list[Outline]:
    action, place = posture.action, np.array([240.0, 268])
    if action == "take-part" and posture.share > 0.45:
        place = posture.grip(0) + np.array([4, 10])
    elif action == "put-down" and posture.share < 0.55:
        place = posture.grip(1) + np.array([-4, 10])
    elif action not in {*TOOLS, "reach-into-press"}:
        return []
    part = place + np.array([(-20, -8), (20, -8), (20, 8), (-20, 8)])
    polygon(image, part, STEEL)
    for x in (-11, 11):
        oval(image, place + np.array([x, 0]), (3, 3), DARK)
    if action not in TOOLS:
        return [("part", part)]
    name, colour, half = TOOLS[action]
    outline = _tool(posture.grip(0), (0.35 if name == "saw" else 1.0) + 0.1 * math.sin(posture.beat * 1.5), half)
    polygon(image, outline, colour)
    stroke(image, outline, shade(colour, 0.5), 1)
    return [("part", part), (name, outline)]


def _cloth(image: Image, posture: Posture, cloth: Colour) -> list[Outline]:
    (right_x, right_y), (left_x, left_y) = posture.grip(0), posture.grip(1)
    x1, x2, y1, y2 = right_x - 26, left_x + 26, max(right_y, left_y) - 14, max(right_y, left_y) + 44
    pale, deep = shade(cloth, 1.35), shade(cloth, 0.62)
    if posture.action not in SEWING.steps:
        block(image, 196, 286, 284, 322, cloth)
        return []
    block(image, x1, y1, x2, y2, cloth)
    if posture.action == "cutting-cloth":
        polygon(image, [(x1, right_y + 2), (right_x + 34, right_y + 12), (x1, right_y + 24)], (150, 186, 212))
        for turn in (-1, 1):
            angle = 0.3 + turn * (0.2 + 0.14 * math.sin(2 * posture.beat))
            polygon(image, _tool(posture.grip(0), angle, [(-12, 4), (10, 4), (52, 0.5)]), (240, 238, 235))
    elif posture.action == "hemming":
        block(image, x1, y1 + 14, x2, y1 + 27, pale)
        for x in np.arange(x1 + 4, x2 - 6, 10):
            stroke(image, [(x, y1 + 22), (x + 5, y1 + 22)], DARK, 1)
    elif posture.action == "gathering":
        for x in np.linspace(x1 + 6, x2 - 6, 9):
            stroke(image, [((x + x1 + x2) / 3, y1 + 2), (x, y2 - 2)], deep, 3)
    else:
        polygon(image, [(x1 + 30, y2), (x2 - 34, y1), (x2, y1), (x2, y2)], pale)
        stroke(image, [(x1 + 30, y2 - 2), (x2 - 34, y1 + 2)], deep, 6)
    top = min(right_y, left_y) - 20
    return [(posture.action, np.array([(x1, top), (x2, top), (x2, y2), (x1, y2)]))]
