"""What stands still: the wall behind the worker, and each bench in front."""

from functools import cache

import numpy as np

from simulator.benches.canvas import block, oval, polygon, shade, stroke
from simulator.benches.scripts import ASSEMBLY, Bench
from simulator.benches.worker import SIZE_WH
from vision.arrays import Image

EDGE_Y = 232  # the bench's far edge
STEEL, DARK, WARNING = (186, 180, 174), (58, 52, 48), (30, 200, 245)


@cache
def backdrop(bench: Bench) -> Image:
    width, height = SIZE_WH
    light = np.linspace(1.04, 0.84, height)[:, None, None] * (1 - 0.1 * np.linspace(-1, 1, width) ** 2)[:, None]
    image = (light * (214, 208, 200)).astype(np.uint8)
    block(image, 18, 36, 128, 168, (168, 150, 128))
    for x in range(28, 124, 13):
        for y in range(46, 164, 14):
            oval(image, (x, y), (1.5, 1.5), (118, 102, 86))
    (_assembly if bench is ASSEMBLY else _sewing)(image)
    return image


def _top(image: Image, colour: tuple[int, int, int]) -> None:
    block(image, 0, EDGE_Y, 480, 336, colour)
    block(image, 0, 336, 480, 360, shade(colour, 0.62))
    stroke(image, [(0, 336), (480, 336)], shade(colour, 1.15), 2)


def _assembly(image: Image) -> None:
    for x, length, colour in ((44, 62, STEEL), (70, 78, DARK), (98, 54, STEEL)):
        stroke(image, [(x, 60), (x, 60 + length)], colour, 5)
        oval(image, (x, 60), (7, 7), colour)
    _top(image, (138, 146, 132))
    block(image, 384, 64, 476, 240, (104, 118, 70))
    block(image, 394, 150, 466, 222, DARK)
    block(image, 414, 150, 446, 168, STEEL)
    block(image, 408, 210, 452, 222, STEEL)
    block(image, 394, 132, 466, 146, WARNING)
    for x in range(396, 456, 16):
        polygon(image, [(x + 6, 132), (x + 13, 132), (x + 7, 146), (x, 146)], DARK)
    oval(image, (454, 92), (8, 8), (45, 45, 210))
    oval(image, (408, 94), (12, 12), (235, 235, 235))
    stroke(image, [(408, 94), (414, 86)], DARK, 1)
    for left, colour in ((46, (170, 104, 40)), (346, (70, 140, 70))):
        polygon(image, [(left + 8, 252), (left + 84, 252), (left + 92, 296), (left, 296)], shade(colour, 0.6))
        for x, y in ((22, 274), (46, 268), (68, 278), (40, 286)):
            block(image, left + x - 10, y - 5, left + x + 10, y + 5, shade(STEEL, 0.8 + y % 5 / 15))
        block(image, left, 296, left + 92, 318, colour)
    block(image, 204, 274, 276, 300, (120, 84, 54))
    block(image, 196, 300, 284, 308, DARK)


def _sewing(image: Image) -> None:
    for row, y in enumerate((78, 126)):
        stroke(image, [(26, y + 14), (120, y + 14)], (84, 100, 130), 4)
        for column in range(4):
            colour = ((60, 60, 200), (190, 130, 50), (70, 170, 230), (90, 150, 80), (235, 235, 235))[
                (column + 2 * row) % 5
            ]
            block(image, 34 + 22 * column, y - 14, 48 + 22 * column, y + 11, colour)
    _top(image, (150, 186, 212))
    white = (232, 236, 238)
    block(image, 338, 262, 466, 280, shade(white, 0.82))
    block(image, 428, 178, 462, 264, white)
    stroke(image, [(362, 186), (446, 186)], white, 34)
    block(image, 346, 186, 374, 226, white)
    stroke(image, [(360, 226), (360, 260)], DARK, 2)
    oval(image, (467, 194), (7, 20), DARK)
    oval(image, (444, 224), (8, 8), STEEL)
    block(image, 414, 148, 426, 168, (60, 60, 200))
    stroke(image, [(414, 156), (360, 166), (354, 224)], (60, 60, 200), 1)
    for layer, colour in enumerate(((150, 100, 60), (120, 90, 170), (170, 170, 110))):
        block(image, 26 + 3 * layer, 290 - 11 * layer, 108 - 2 * layer, 302 - 11 * layer, colour)
