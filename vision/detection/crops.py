"""Training crops: mosaics of labelled pictures, changed in the ways that cameras differ."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import areas
from vision.images import read_image
from vision.labels.dataset import Sample

CACHE_BYTES = 2 << 30
BOX_SIDE_PX = (22, 150)  # the longer side that a picture's chosen box is scaled to
MAX_ENLARGEMENT = 1.5
MIN_TILE_PX = 56
MAX_TILE_PX = 200
MIN_VISIBLE_SHARE = 0.3


class Pictures:
    """Decoded pictures, as many as fit in ``CACHE_BYTES``."""

    def __init__(self) -> None:
        self._cache: dict[Path, Image] = {}
        self._cached_bytes = 0

    def read(self, path: Path) -> Image:
        image = self._cache.get(path)
        if image is None:
            image = read_image(path)
            if self._cached_bytes < CACHE_BYTES:
                self._cache[path] = image
                self._cached_bytes += image.nbytes
        return image

    def fill(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if self._cached_bytes < CACHE_BYTES:
                self.read(path)


class CropMaker:
    def __init__(self, random: np.random.Generator, pictures: Pictures) -> None:
        self.random = random
        self._pictures = pictures

    def crop(self, samples: list[Sample], side_px: int) -> tuple[Image, Floats]:
        """A square BGR mosaic, and a row of x1, y1, x2, y2, class for each box in it."""
        canvas = np.empty((side_px, side_px, 3), np.uint8)
        rows = []
        top = 0
        while top < side_px:
            left, height = 0, self._span(side_px - top, side_px if self.random.random() < 0.15 else MAX_TILE_PX)
            while left < side_px:
                tile, boxes = self._tile(samples[self.random.integers(len(samples))], side_px - left, height)
                canvas[top : top + height, left : left + tile.shape[1]] = self._recolour(tile)
                rows.append(boxes + np.array([left, top, left, top, 0]))
                left += tile.shape[1]
            top += height
        return self._degrade(canvas), np.concatenate(rows).astype(np.float32)

    def _span(self, room_px: int, most_px: float) -> int:
        """A tile's side, which leaves no sliver of the room over."""
        span = int(self.random.uniform(MIN_TILE_PX, max(most_px, MIN_TILE_PX)))
        return room_px if room_px - span < MIN_TILE_PX else span

    def _tile(self, sample: Sample, room_px: int, height_px: int) -> tuple[Image, Floats]:
        random, image = self.random, self._pictures.read(sample.path)
        size_wh = np.array(image.shape[1::-1], float)
        focus, scale = size_wh * random.random(2), random.uniform(0.5, 1.3)
        if len(sample.xyxy):
            box = sample.xyxy[random.integers(len(sample.xyxy))]
            scale = np.exp(random.uniform(*np.log(BOX_SIDE_PX))) / (box[2:] - box[:2]).max()
            if random.random() < 0.7:
                focus = (box[:2] + box[2:]) / 2
        # A picture much lower than its row would fill the crop with padding, which teaches nothing.
        scale = max(
            min(scale, random.uniform(0.7, MAX_ENLARGEMENT)), min(0.85 * height_px / size_wh[1], MAX_ENLARGEMENT)
        )
        stretch = np.exp(random.normal(0, 0.1))
        scaled_wh = np.maximum(size_wh * scale * [stretch, 1 / stretch], 2).round()
        tile_wh = np.array([self._span(room_px, min(scaled_wh[0], max(MAX_TILE_PX, height_px)) * 1.2), height_px])
        # Shrink first, with a filter, since warping samples without one.
        shrunk_wh = np.minimum(scaled_wh, size_wh).astype(int)
        image = cv2.resize(image, shrunk_wh.tolist(), interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
        slack = tile_wh - scaled_wh
        corner = tile_wh * random.uniform(0.15, 0.85, 2) - focus * scaled_wh / size_wh
        corner = np.where(slack < 0, corner.clip(slack, 0), slack * random.random(2))
        # People lean toward the edges of a picture taken from above.
        degrees = random.normal(0, 14) if random.random() < 0.35 else 0.0
        turn = cv2.getRotationMatrix2D((tile_wh / 2).tolist(), degrees, 1)
        mirror = np.array([[-1, 0, tile_wh[0]], [0, 1, 0], [0, 0, 1]]) if random.random() < 0.5 else np.eye(3)
        place = turn @ mirror @ np.array([[1, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]])
        warp = place * [*(scaled_wh / shrunk_wh), 1]
        warp[:, 2] += warp[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts from pixel centres, boxes from corners
        fill = (random.uniform(30, 200) + random.normal(0, 10, 3)).tolist()
        tile = cv2.warpAffine(image, warp, tile_wh.astype(int).tolist(), borderValue=fill)
        boxes = _move_boxes(sample, place * [*(scaled_wh / size_wh), 1], tile_wh)
        self._occlude(tile, boxes, image)
        return tile, boxes

    def _occlude(self, tile: Image, boxes: Floats, source: Image) -> None:
        """Put a post or a sign in front of some boxes, with the texture of a corner of the picture."""
        for x1, y1, x2, y2, _ in boxes[self.random.random(len(boxes)) < 0.15]:
            share_w, share_h = (0.25, 1.0) if self.random.random() < 0.4 else (1.0, 0.35)
            width, height = (x2 - x1) * share_w, (y2 - y1) * share_h
            left, top = (
                int(self.random.uniform(x1, x2 - width + 1e-3)),
                int(self.random.uniform(y1, y2 - height + 1e-3)),
            )
            patch = tile[top : top + int(height), left : left + int(width)]
            if patch.size:
                patch[:] = cv2.resize(source[:12, :12], patch.shape[1::-1])

    def _recolour(self, image: Image) -> Image:
        random = self.random
        grey = np.tile([0.114, 0.587, 0.299], (3, 1))
        saturation = 0.0 if random.random() < 0.07 else random.uniform(0.5, 1.4)
        mix = grey + saturation * (np.eye(3)[random.permutation(3) if random.random() < 0.25 else slice(None)] - grey)
        contrast = np.exp(random.normal(-0.05, 0.22))
        gains = contrast * np.exp(random.normal(0, 0.05, (3, 1)))
        offset = np.full((3, 1), 100 * (1 - contrast) + random.normal(0, 20))
        return cv2.transform(image, np.hstack([mix * gains, offset]))

    def _degrade(self, image: Image) -> Image:
        if self.random.random() < 0.25:
            image = cv2.GaussianBlur(image, (5, 5), self.random.uniform(0.4, 1.2))
        if self.random.random() < 0.15:
            noise = self.random.standard_normal(image.shape, np.float32) * self.random.uniform(2, 9)
            image = cv2.add(image, noise, dtype=cv2.CV_8U)
        if self.random.random() < 0.25:
            _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(self.random.integers(25, 80))])
            image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        return image


def _move_boxes(sample: Sample, affine: Floats, tile_wh: Floats) -> Floats:
    """Carry boxes through an affine map as the ellipses inside them, which keeps a turned box tight."""
    centres = (sample.xyxy[:, :2] + sample.xyxy[:, 2:]) / 2 @ affine[:, :2].T + affine[:, 2]
    half_sides = np.sqrt(((sample.xyxy[:, 2:] - sample.xyxy[:, :2]) / 2) ** 2 @ affine[:, :2].T ** 2)
    whole = np.hstack([centres - half_sides, centres + half_sides])
    seen = whole.clip(0, np.tile(tile_wh, 2))
    sides = seen[:, 2:] - seen[:, :2]
    keep = (areas(seen) > MIN_VISIBLE_SHARE * areas(whole)) & (sides.min(axis=1) > 2.5) & (sides.max(axis=1) > 7)
    return np.column_stack([seen, sample.class_ids]).compress(keep, axis=0)
