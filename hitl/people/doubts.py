"""What in a picture is worth a person's look: a doubtful box, or none where the other cameras see someone."""

from collections.abc import Sequence

import numpy as np

from twin.alarms.pictures import pixels_of
from twin.engine import Tick
from twin.live.cameras import Picture
from twin.suppressions.likeness import cut_out
from twin.tracking.bodies import SHIN_M
from twin.tracking.coverage import Coverage
from twin.tracking.fusion import CHEST_M
from vision.arrays import Floats
from vision.boxes import areas, intersections
from vision.camera import CameraModel
from vision.detection.variety import novelty, thumbnail
from vision.images import resize

SURE_SCORE = 0.5
JUST_FOUND_S = 0.5
MOST_COMPARED, STIR_CELLS = 5, (16, 16)
TALL_M, RADIUS_M = 1.75, 0.25
SMALLEST_SHARE = 0.04  # of the picture's height: no one expects a smaller person to be found
OUTLINE = np.array(
    [(x * RADIUS_M, y * RADIUS_M, z) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)) for z in (0, TALL_M)]
)


def doubtful(boxes: Floats) -> Floats:
    """The doubtful ones, but for those that lie in a sure one."""
    weak, sure = boxes[boxes[:, 4] < SURE_SCORE, :4], boxes[boxes[:, 4] >= SURE_SCORE, :4]
    return np.compress(intersections(weak, sure).max(axis=1, initial=0) < 0.5 * areas(weak), weak, axis=0)


def never_stirs(pictures: Sequence[Picture], box: Floats) -> bool:
    """Whether all inside a box, in shares of the picture, stays the same: a worker keeps only the head still."""
    images = [pixels_of(each) for each in pictures[:: len(pictures) // MOST_COMPARED + 1]]
    greys = [thumbnail(resize(cut_out(image, box.tolist()), STIR_CELLS)) for image in images if image is not None]
    return len(greys) > 1 and all(novelty(grey, greys[:1]) == 0 for grey in greys[1:])


def unseen(camera: str, model: CameraModel, coverage: Coverage, boxes: Floats, tick: Tick) -> dict[int, list[float]]:
    """By id, the box that this camera should have for each person in its plain view whom only others find."""
    plain = (tick.unseen_s <= JUST_FOUND_S) & np.array([other != camera for other in tick.found_by], bool)
    for height_m in (CHEST_M, SHIN_M):
        plain[plain] = coverage.sees(camera, tick.xy[plain], height_m)
    points = (np.pad(tick.xy[plain], ((0, 0), (0, 1)))[:, None] + OUTLINE).reshape(-1, 3)
    pixels, whole = model.project(points).reshape(-1, len(OUTLINE), 2), model.in_view(points).reshape(-1, len(OUTLINE))
    due = np.hstack([pixels.min(axis=1), pixels.max(axis=1)])
    large = (due[:, 2:] - due[:, :2]).max(axis=1) >= SMALLEST_SHARE * model.image_size[1]
    missed = whole.all(axis=1) & large & (intersections(due, boxes[:, :4]).sum(axis=1) < 0.1 * areas(due))
    return dict(zip(tick.ids[plain][missed].tolist(), due[missed].round(1).tolist(), strict=True))
