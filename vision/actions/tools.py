"""The frozen tool encoder: what is in view, and what is at each hand and at the head."""

from pathlib import Path

import numpy as np

from vision.actions.skeleton import ELBOWS, NOSE, WRISTS, body_size, seen_places
from vision.arrays import Floats, Image
from vision.detection.detector import input_size
from vision.errors import InputError
from vision.images import resize
from vision.sessions import open_session

PIXELS_KEY = "input_pixels"  # in the graph's metadata, so that one file is the whole encoder
PLACES = 4
GRIP_BEYOND_WRIST = 0.4  # of the forearm
REACH = 0.25  # of the body's size: how far round a place the encoder's maps are read


class ToolEncoder:
    def __init__(self, file: Path) -> None:
        self._session = open_session(file)
        try:
            self._pixels = int(self._session.get_modelmeta().custom_metadata_map[PIXELS_KEY])
        except (KeyError, ValueError) as error:
            raise InputError("%(file)s: not a tool encoder.", file=file) from error
        self.channels: int = sum(output.shape[1] for output in self._session.get_outputs())

    def encode(self, image: Image, joints: Floats) -> Floats:
        """A row of features for the whole view, the right hand, the left and the head; zeros for one unseen."""
        size_wh = image.shape[1::-1]
        pixels = np.ascontiguousarray(resize(image, input_size(size_wh, self._pixels)))
        xy = seen_places(joints)
        forearms = np.nan_to_num(xy[WRISTS] - xy[ELBOWS])
        centres = np.vstack([xy[WRISTS] + GRIP_BEYOND_WRIST * forearms, xy[NOSE]])
        reach_px = REACH * float(np.nan_to_num(body_size(xy)))
        levels = self._session.run(None, {"bgr": pixels[None]})
        return np.hstack([_pooled(maps[0], centres / size_wh, reach_px / np.array(size_wh)) for maps in levels])


def _pooled(maps: Floats, centres: Floats, reach_wh: Floats) -> Floats:
    cells_wh = np.array(maps.shape[:0:-1])
    cells = (np.indices(maps.shape[1:])[::-1].reshape(2, -1).T + 0.5) / cells_wh
    apart = (cells - centres[:, None]) / np.maximum(reach_wh, 0.6 / cells_wh)
    near = np.nan_to_num(np.exp(-0.5 * (apart**2).sum(axis=-1)))
    weights = np.vstack([np.ones(len(cells)), near])
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1.0)
    pooled: Floats = weights.astype(np.float32) @ maps.reshape(len(maps), -1).T
    return pooled
