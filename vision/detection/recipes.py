"""How the one detector family is set up and trained for each of its jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vision.detection.spec import PEOPLE_INPUT_PIXELS, Architecture
from vision.detection.windows import Augmentation
from vision.labels.dataset import Sample

FITTED_LOSS = 0.45  # fits to real sites level off just above this, long after their scores have


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture = field(default_factory=Architecture)
    anchor_shapes: int | None = None  # K; by default, where the mean IoU flattens
    fixed_anchors: bool = False  # the paper's three shapes, whatever the data
    start_from: Path | None = None  # a model folder, whose architecture and anchors then apply
    input_pixels: int = PEOPLE_INPUT_PIXELS
    crop_px: int = 320
    crops_a_step: int = 12
    rates: Mapping[str, float] = field(default_factory=lambda: {"backbone": 6e-4, "": 2e-3})
    mosaic_share: float = 1.0  # of the crops; the rest are windows
    augmentation: Augmentation = field(default_factory=Augmentation)  # of windows
    mixed_in: Sequence[Sample] = ()  # other pictures, seen in mosaics
    mixed_share: float = 0.2
    mixed_from: float = 0.0  # the share of the time from which they are
    keep_best: bool = False  # the checkpoint that scores best on the held-out pictures, in place of the last
    loyalty: float = 0.0  # the share of the starting weights in the result


PEOPLE = Recipe(mixed_from=0.6)
GESTURES = Recipe(
    Architecture(merges=1, dense=True),
    input_pixels=384 * 224,
    crop_px=160,
    crops_a_step=24,
    mosaic_share=0,
    augmentation=Augmentation(zoom=1.35, quarter_turn=0.1, grey_world=0.2),
    keep_best=True,
)
DEFECTS = Recipe(
    input_pixels=224 * 224,
    crop_px=224,
    crops_a_step=16,
    mosaic_share=0.25,
    augmentation=Augmentation(zoom=1.4, brightness=(0.7, 1.35), upside_down=0.5, quarter_turn=0.25, blur=0.1),
)
FITTING = Recipe(
    crop_px=160,
    crops_a_step=24,
    rates={"backbone": 1.5e-4, "": 5e-4},
    mosaic_share=0.25,
    augmentation=Augmentation(brightness=(0.7, 1.35)),
    mixed_share=0.2,
    loyalty=0.5,
)
