"""Making a camera's picture fit to keep: heads blurred, people and the place outlined."""

import cv2
import numpy as np
import shapely

from twin.alarms.witnesses import WAIST_M
from twin.live.cameras import Picture
from twin.plan.cameras import Camera
from vision.arrays import Floats, Image
from vision.camera import CameraModel
from vision.images import jpeg_bytes, resize

WIDEST_PX = 960
QUALITY = 80
SURE = 0.3  # boxes scoring less are blurred, in case, but not drawn
TALL_M = 1.7
HEAD_SHARE = 0.35  # of an upright person's box, with room for a hat and for the box being off
MARGIN = 0.15
PERSON_BGR, PLACE_BGR = (255, 255, 255), (60, 60, 240)


def pixels_of(picture: Picture) -> Image | None:
    """None for a damaged one. It is not turned by its EXIF orientation, as its boxes are not."""
    return cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def people_in(camera: Camera, picture: Picture, place: shapely.Polygon | None) -> int:
    """Roughly how many people the picture shows at a place."""
    model, boxes = camera.model(), _boxes(picture)
    if model is None or place is None:
        return 0
    xy = _standing_at(model.resized(picture.size_wh), boxes[boxes[:, 4] >= SURE])
    return int(shapely.intersects_xy(place.buffer(0.5), xy[:, 0], xy[:, 1]).sum())


def evidence_jpeg(camera: Camera, picture: Picture, place: shapely.Polygon | None, blur: bool) -> bytes | None:
    """None for a picture that cannot be decoded, and so cannot be blurred."""
    image = pixels_of(picture)
    if image is None:
        return None
    scale = min(1.0, WIDEST_PX / max(picture.size_wh))
    width, height = (max(1, round(side * scale)) for side in picture.size_wh)
    image, boxes = resize(image, (width, height)), _boxes(picture) * (scale, scale, scale, scale, 1)
    model = model.resized((width, height)) if (model := camera.model()) else None
    if blur and not (camera.counts_people and picture.searched and picture.status == "ok"):
        _blur(image, np.array([0, 0, width, height]), cells=24)  # its boxes do not tell where the heads are
    elif blur:
        for head in _heads(model, boxes):
            _blur(image, head, cells=3)
    if model and place and picture.status == "ok":
        _outline(image, model, place)
    for left, top, right, bottom, _ in boxes[boxes[:, 4] >= SURE].round().astype(int).tolist():
        cv2.rectangle(image, (left, top), (right, bottom), PERSON_BGR)
    return jpeg_bytes(image, QUALITY)


def _boxes(picture: Picture) -> Floats:
    return np.array(picture.boxes, float).reshape(-1, 5)


def _standing_at(model: CameraModel, boxes: Floats) -> Floats:
    return model.to_floor((boxes[:, :2] + boxes[:, 2:4]) / 2, WAIST_M)


def _heads(model: CameraModel | None, boxes: Floats) -> Floats:
    """The top of a box where its person shows upright and whole. Otherwise the head may be anywhere in it."""
    size = boxes[:, 2:4] - boxes[:, :2]
    areas: Floats = np.hstack([boxes[:, :2] - MARGIN * size, boxes[:, 2:4] + MARGIN * size])
    if model is not None and len(boxes):
        xy = _standing_at(model, boxes)
        feet, crown = (model.project(np.column_stack([xy, np.full(len(xy), z)])) for z in (0, TALL_M))
        upright = (feet[:, 1] - crown[:, 1] >= 0.7 * size[:, 1]) & (size[:, 1] >= 1.8 * size[:, 0])
        # The head of someone who is half hidden takes up more of their box.
        depth = HEAD_SHARE * np.maximum(size[:, 1], feet[:, 1] - crown[:, 1])
        areas[:, 3] = np.where(upright, np.minimum(boxes[:, 1] + depth, areas[:, 3]), areas[:, 3])
    return areas


def _blur(image: Image, area: Floats, cells: int) -> None:
    """Down to a few cells across and back: unlike a Gaussian blur, that leaves nothing to sharpen."""
    left, top, right, bottom = np.clip(area, 0, None).round().astype(int).tolist()
    patch = image[top : bottom + 1, left : right + 1]
    if patch.size:
        coarse = cv2.resize(patch, (cells, cells), interpolation=cv2.INTER_AREA)
        patch[:] = cv2.resize(coarse, (patch.shape[1], patch.shape[0]))


def _outline(image: Image, model: CameraModel, place: shapely.Polygon) -> None:
    xy = shapely.get_coordinates(place.exterior.segmentize(place.length / 400))
    xyz = np.column_stack([xy, np.zeros(len(xy))])
    seen, pixels = model.in_view(xyz), model.project(xyz)
    pieces = np.stack([pixels[:-1], pixels[1:]], axis=1)[seen[:-1] & seen[1:]]
    cv2.polylines(image, list(pieces.round().astype(np.int32)), False, PLACE_BGR, 2, cv2.LINE_AA)
