"""The crops of each training step, mixed as a recipe says."""

import numpy as np

from vision.arrays import Floats, Image
from vision.detection.crops import CropMaker, Pictures
from vision.detection.recipes import Recipe
from vision.detection.windows import WindowMaker
from vision.labels.dataset import Sample


class Lessons:
    def __init__(self, samples: list[Sample], recipe: Recipe, seed: int) -> None:
        self._samples, self._mixed_in, self._recipe = samples, list(recipe.mixed_in), recipe
        self._random, pictures = np.random.default_rng(seed), Pictures()
        self._mosaics = CropMaker(self._random, pictures)
        self._windows = WindowMaker(self._random, pictures, recipe.input_pixels, recipe.augmentation)

    def crop(self, share: float) -> tuple[Image, Floats]:
        """A square BGR crop, and a row of x1, y1, x2, y2, class for each box in it."""
        recipe = self._recipe
        if self._mixed_in and share >= recipe.mixed_from and self._random.random() < recipe.mixed_share:
            return self._mosaics.crop(self._mixed_in, recipe.crop_px)
        maker = self._mosaics if self._random.random() < recipe.mosaic_share else self._windows
        return maker.crop(self._samples, recipe.crop_px)
