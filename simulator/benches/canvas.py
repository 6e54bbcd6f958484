"""Smooth flat shapes on a picture."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.arrays import Floats, Image

Colour: TypeAlias = tuple[float, ...]
Outline: TypeAlias = tuple[str, Floats]  # a thing's name and its corners

SUBPIXEL_BITS = 3


def _fixed(points: ArrayLike) -> Image:
    return np.asarray(np.round(np.asarray(points) * 2**SUBPIXEL_BITS), np.int32)


def shade(colour: Colour, factor: float) -> Colour:
    return tuple(min(255.0, channel * factor) for channel in colour)


def polygon(image: Image, corners: ArrayLike, colour: Colour) -> None:
    cv2.fillPoly(image, [_fixed(corners)], colour, cv2.LINE_AA, SUBPIXEL_BITS)


def block(image: Image, x1: float, y1: float, x2: float, y2: float, colour: Colour) -> None:
    polygon(image, [(x1, y1), (x2, y1), (x2, y2), (x1, y2)], colour)


def stroke(image: Image, points: ArrayLike, colour: Colour, width: int) -> None:
    cv2.polylines(image, [_fixed(points)], False, colour, width, cv2.LINE_AA, SUBPIXEL_BITS)


def oval(image: Image, centre: ArrayLike, radii: ArrayLike, colour: Colour, arc: tuple[int, int] = (0, 360)) -> None:
    cv2.ellipse(image, _fixed(centre).tolist(), _fixed(radii).tolist(), 0, *arc, colour, -1, cv2.LINE_AA, SUBPIXEL_BITS)
