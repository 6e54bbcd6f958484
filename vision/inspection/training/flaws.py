"""Made-up flaws on good pictures: they show what kind of difference matters, where no real defect has been seen."""

import cv2
import numpy as np

from vision.arrays import Floats, Image


def with_flaws(image: Image, random: np.random.Generator, count: int = 3) -> tuple[Image, Floats]:
    """The picture, and a mask from 0 to 1 of where it was spoiled."""
    spoiled, whole = image.astype(np.float32), np.zeros(image.shape[:2], np.float32)
    for number in range(count):
        kind = (
            random.choice(["spot", "line", "area"], p=[0.4, 0.3, 0.3])
            if number == 0
            else random.choice(["spot", "line"])
        )
        mask = {"spot": _spot, "line": _line, "area": _area}[kind](whole.shape, random)
        retextured = random.random() < {"spot": 0.25, "line": 0.0, "area": 0.8}[kind]
        other = _retextured(spoiled, random) if retextured else spoiled
        if kind != "area" or not retextured or random.random() < 0.4:
            strength = random.uniform(0.15, 0.4) if kind == "area" else random.uniform(0.22, 0.7)
            other = other * (1 - strength if random.random() < 0.75 else 1 + 1.5 * strength)
        spoiled += (other - spoiled) * mask[..., None]
        whole = np.maximum(whole, mask)
    return spoiled.clip(0, 255).astype(np.uint8), whole


def _place(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """Parts get knocked at their rims, so those are chosen more often."""
    share = random.random(2)
    share = np.where(random.random(2) < 0.2, 0.02 + 0.96 * share.round(), share)
    return share * shape[::-1]


def _blob(shape: tuple[int, ...], random: np.random.Generator, radius_px: float, soft_px: float) -> Floats:
    corners = random.integers(5, 14)
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    outline = np.exp(1j * angles) * radius_px * random.uniform(0.7, 1.3, corners)
    stretch = random.uniform(1, 1.8)
    outline = (outline.real * stretch + 1j * outline.imag / stretch) * np.exp(1j * random.uniform(0, np.pi))
    points = np.column_stack([outline.real, outline.imag]) + _place(shape, random)
    mask = cv2.fillPoly(np.zeros(shape, np.uint8), [(points * 8).astype(np.int32)], 255, cv2.LINE_AA, 3)
    return _softened(mask, soft_px)


def _softened(mask: Image, soft_px: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), soft_px), np.float32)


def _spot(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    return _blob(shape, random, np.exp(random.uniform(np.log(2), np.log(14))), random.uniform(0.4, 1.0))


def _area(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    return _blob(shape, random, max(shape) * random.uniform(0.08, 0.45), random.uniform(0.5, 3))


def _line(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    steps = int(np.exp(random.uniform(np.log(4), np.log(40))))
    heading = random.uniform(0, 2 * np.pi) + random.normal(0, random.uniform(0, 0.25), steps).cumsum()
    heading += random.normal(0, random.uniform(0, 0.4), steps)
    points = 4 * np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)
    points += _place(shape, random) - points.mean(axis=0)
    mask = np.zeros(shape, np.uint8)
    cv2.polylines(mask, [(points * 8).astype(np.int32)], False, 255, random.choice([1, 1, 2]), cv2.LINE_AA, 3)
    return _softened(mask, random.uniform(0.3, 0.7))


def _retextured(image: Floats, random: np.random.Generator) -> Floats:
    """The same shading under a grain that is turned, smoothed or coarser."""
    shading = cv2.blur(image, (15, 15))
    grain: Image
    grain, choice = image - shading, random.random()
    height, width = image.shape[:2]
    if choice < 0.35:
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(20, 160), random.uniform(1, 1.5))
        grain = cv2.warpAffine(grain, turn, (width, height), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)
    elif choice < 0.7:
        noise = cv2.GaussianBlur(random.standard_normal((height, width), np.float32), (0, 0), random.uniform(0.3, 1))
        grain = (noise / noise.std() * grain.std() * random.uniform(0.2, 1))[..., None]
    else:
        grain = grain * random.choice([random.uniform(0.1, 0.4), random.uniform(2, 3.5)])
    return shading + grain
