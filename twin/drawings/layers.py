"""A drawing's layers, with first guesses at what each shows and at its units. A person confirms both."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from vision.arrays import Floats

LayerRole: TypeAlias = Literal["walls", "machines", "zones", "picture", "skip"]

METRES = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048, "yd": 0.9144}
DXF_UNITS = {1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 10: "yd", 14: "dm", 21: "ft", 22: "in", 23: "yd"}
LIKELY_SIZE_M = (3.0, 800.0)
UNITS_BY_SIZE = (("mm", 5000), ("cm", 1500), ("in", 400), ("m", 0))  # the likeliest, from so many units across
ROLE_WORDS: dict[LayerRole, str] = {
    "skip": r"\bdim|text(?!ure)|note|anno|title|border|defpoints|标注|文字|图框",
    "picture": r"door|window|stem|foot|found|hatch|patt|门|窗",
    "walls": r"wall|wand|wände|\bmurs?\b|muro|pared|column|\bcols?\b|墙|牆|柱",
    "machines": r"machin|maschin|equip|eqpm|设备|机床",
    "zones": r"\bzones?\b|区域",
}


@dataclass(frozen=True)
class Layer:
    name: str
    role: LayerRole
    paths: list[Floats]  # each is rows of x and y


@dataclass(frozen=True)
class Sketch:
    layers: list[Layer]
    unit: str
    stated_unit: str | None


def stated_unit(code: int) -> str | None:
    return DXF_UNITS.get(code)


def guess_role(name: str) -> LayerRole:
    own_name = re.split(r"[$|]", name)[-1].lower().replace("_", " ")  # without an external reference's prefix
    return next((role for role, words in ROLE_WORDS.items() if re.search(words, own_name)), "picture")


def guess_unit(layers: list[Layer], stated: str | None) -> str:
    """What the file says, unless no building is that size: many carry their template's unit, not their own."""
    telling = [layer for layer in layers if layer.role == "walls"] or layers
    points = np.concatenate([path for layer in telling for path in layer.paths])
    low, high = np.quantile(points, [0.02, 0.98], axis=0, method="nearest")  # a stray mark may lie miles away
    size = float((high - low).max() or np.ptp(points, axis=0).max())
    if stated and LIKELY_SIZE_M[0] <= size * METRES[stated] <= LIKELY_SIZE_M[1]:
        return stated
    return next(unit for unit, smallest in UNITS_BY_SIZE if size >= smallest)
