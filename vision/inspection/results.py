"""What an inspection finds, and the thresholds that it is judged by."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, SkipValidation

from vision.arrays import Floats
from vision.images import png_bytes

GOOD = "good"  # the class of defect-free pictures
ANOMALY = "anomaly"  # the label of a box round something that is neither good surface nor a known defect

Verdict: TypeAlias = Literal["pass", "fail", "review"]
Reason: TypeAlias = Literal["", "unsure", "unknown", "blurred", "dark", "blank", "frozen"]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]


class Thresholds(BaseModel, frozen=True):
    min_confidence: Share = 0.95
    max_anomaly: FiniteFloat = Field(1.0, ge=0)  # anomaly is scaled so that 1 is the model's own limit
    min_box_score: Share = 0.3


class Result(BaseModel, frozen=True, arbitrary_types_allowed=True):
    verdict: Verdict
    reason: Reason = ""  # why it goes to review
    doubt: Reason = ""  # the gravest of any tile, which may hide behind another tile's failure
    label: str = Field(max_length=100)  # the likeliest class, whatever the verdict
    confidence: Share
    scores: dict[str, Share] = {}
    anomaly: FiniteFloat | None = None  # distance from the good samples; None for a model without any
    novelty: FiniteFloat | None = None  # distance from the likeliest defect class; past 1 it is unlike that class
    boxes: list[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]] = []
    labels: list[str] = []
    image_size: tuple[int, int]
    tiles: int = 1
    ms: FiniteFloat = 0.0
    heat: SkipValidation[Floats | None] = Field(None, exclude=True, repr=False)  # anomaly, on a grid over the picture


def gravest_doubt(reasons: Iterable[Reason]) -> Reason:
    """What was not seen at all outranks what was seen and not known."""
    return max(reasons, key=lambda reason: (reason not in ("", "unsure", "unknown"), reason == "unknown", bool(reason)))


def heat_png(heat: Floats, max_anomaly: float = 1.0) -> bytes:
    """A small overlay to stretch over the picture: clear on good surface, yellow near the limit and red past it."""
    share = heat / max(max_anomaly, 1e-6)
    green = np.interp(share, [0.9, 1.4], [220, 0])
    alpha = np.interp(share, [0.75, 1.0, 1.5], [0, 120, 190])
    bgra = np.dstack([np.zeros_like(share), green, np.full_like(share, 255), alpha]).astype(np.uint8)
    return png_bytes(bgra)
