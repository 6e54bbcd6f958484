"""The crops of each training step, mixed as a recipe says."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from vision.arrays import Floats, Image
from vision.cores import usable_cores
from vision.detection.crops import CropMaker, Pictures
from vision.detection.recipes import Recipe
from vision.detection.windows import WindowMaker
from vision.labels.dataset import Sample

Batch = tuple[Tensor, Tensor]  # BGR crops; a row of x1, y1, x2, y2, class and crop for each box in them

MOST_WORKERS = 16
GPU_CROPS_A_WORKER = 8


class Lessons(IterableDataset[Batch]):
    def __init__(self, samples: list[Sample], recipe: Recipe, seed: int) -> None:
        self.share = torch.zeros(())  # of the training's time, for the trainer to keep up to date
        self.crops_a_step = recipe.crops_a_step
        self._samples, self._mixed_in, self._recipe, self._seed = samples, list(recipe.mixed_in), recipe, seed
        self._pictures = Pictures()

    def crops(self, stream: int = 0) -> Iterator[tuple[Image, Floats]]:
        """Square BGR crops, each with a row of x1, y1, x2, y2, class for each box in it."""
        recipe, random = self._recipe, np.random.default_rng([self._seed, stream])
        mosaics = CropMaker(random, self._pictures)
        windows = WindowMaker(random, self._pictures, recipe.input_pixels, recipe.augmentation)
        while True:
            if self._mixed_in and self.share >= recipe.mixed_from and random.random() < recipe.mixed_share:
                yield mosaics.crop(self._mixed_in, recipe.crop_px)
            else:
                maker = mosaics if random.random() < recipe.mosaic_share else windows
                yield maker.crop(self._samples, recipe.crop_px)

    def __iter__(self) -> Iterator[Batch]:
        crops = self.crops(worker.id if (worker := get_worker_info()) else 0)
        while True:
            images, boxes = zip(*(next(crops) for _ in range(self.crops_a_step)), strict=True)
            rows = [np.insert(each, 5, number, axis=1) for number, each in enumerate(boxes)]
            yield torch.from_numpy(np.stack(images)), torch.from_numpy(np.concatenate(rows))

    def batches(self, device: torch.device) -> Iterator[Batch]:
        """A GPU learns faster than one core can crop, so it gets a process a core, and batches to match."""
        workers = min(min(usable_cores(), torch.get_num_threads()) - 1, MOST_WORKERS)
        if device.type == "cpu" or not workers:
            return iter(self)
        cv2.setNumThreads(0)  # its thread pool does not survive a fork
        self.crops_a_step = max(self.crops_a_step, GPU_CROPS_A_WORKER * workers)
        self.share.share_memory_()
        self._pictures.fill(sample.path for sample in (*self._mixed_in, *self._samples))  # once, for all to share
        return iter(DataLoader(self, None, num_workers=workers, pin_memory=True, multiprocessing_context="fork"))
