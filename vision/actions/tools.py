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
OUTSIDE = 0.1  # a place may lie this far outside the view, and its tool still be in it


class ToolEncoder:
    def __init__(self, file: Path) -> None:
        self._session = open_session(file)
        try:
            self._pixels = int(self._session.get_modelmeta().custom_metadata_map[PIXELS_KEY])
        except (KeyError, ValueError) as error:
            raise InputError("%(file)s: not a tool encoder.", file=file) from error
        self.channels: int = self._session.get_outputs()[0].shape[1]

    def encode(self, image: Image, joints: Floats) -> Floats:
        """A row of features for the whole view, the right hand, the left and the head; NaN for one unseen."""
        size_wh = np.array(image.shape[1::-1])
        input_wh = input_size(image.shape[1::-1], self._pixels)
        xy = seen_places(joints)
        grips = xy[WRISTS] + GRIP_BEYOND_WRIST * np.nan_to_num(xy[WRISTS] - xy[ELBOWS])
        centres = np.vstack([size_wh / 2, grips, xy[NOSE]]) / size_wh
        reaches_px = [100 * size_wh.max(), *[REACH * np.nan_to_num(body_size(xy))] * (PLACES - 1)]
        inputs = {
            "bgr": np.ascontiguousarray(resize(image, input_wh))[None],
            "centres": (np.nan_to_num(centres) * input_wh).astype(np.float32),
            "reaches": (np.array(reaches_px) * input_wh[1] / size_wh[1]).astype(np.float32),
        }
        (features,) = self._session.run(None, inputs)
        return np.where((abs(centres - 0.5) <= 0.5 + OUTSIDE).all(axis=1, keepdims=True), features, np.nan)
