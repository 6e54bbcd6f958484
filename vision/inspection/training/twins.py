"""Finding pictures of the same part. If those vouched for each other, new good parts would seem strange."""

import cv2
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from vision.arrays import Floats, Image, Ints

SIDE_PX = 64
SAME_PART_CORRELATION = 0.3
MIN_PARTS = 5


def fingerprint(image: Image) -> Floats:
    """The part's own mottling, without the light or the stripes that all parts share."""
    small = cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    shading = cv2.boxFilter(small, cv2.CV_32F, (7, 7)).astype(np.float32)
    detail = (small - shading) / (shading + 10)
    detail -= detail.mean(axis=0)
    detail -= detail.mean(axis=1, keepdims=True)
    marks: Floats = np.tanh(detail / (2 * np.median(np.abs(detail)) + 1e-6)).ravel()
    return marks


def same_parts(fingerprints: Floats) -> Ints:
    """A number for each picture, shared by those of one part."""
    own = fingerprints - fingerprints.mean(axis=0)
    own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-9
    tree = linkage(squareform((1 - own @ own.T).clip(min=0), checks=False), "average")
    parts = np.asarray(fcluster(tree, 1 - SAME_PART_CORRELATION, "distance"), int)
    return parts if parts.max() >= MIN_PARTS else np.arange(len(own))
