"""Whether a camera's view is fit for reading joints."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from vision.actions.sight import Sight
from vision.actions.skeleton import ELBOWS, HIPS, NECK, NOSE, SHOULDERS, WRISTS, body_size, seen_places
from vision.edge.workstation_protocol import View as Verdict
from vision.errors import InputError

FAR_BELOW_PX = 40  # the shoulders' width, as analysed; a tool in the hand is then under ten pixels long
FAR_BELOW_SHARE = 0.07  # the same, of the view's height
STEEP_BELOW = 0.75  # the trunk's length over the shoulders' width, which is about 1.4 from level and half that at 60°
HEAD_SUNK_BELOW = 0.1  # likewise, the nose's height above the shoulders
PRESENT_SHARE = 0.3

ADVICE = {
    "good": InputError("The view is good for reading joints."),
    "nobody": InputError(
        "No one's joints can be read. If someone is at the station, the camera is too steep or too far away."
    ),
    "far": InputError("The worker is too small in the picture. Move the camera closer, or choose a smaller region."),
    "steep": InputError("The camera looks down too steeply for joints. Mount it less than 45° above the worker."),
    "unclear": InputError("The worker's arms are hidden or out of the picture. Aim the camera from the front."),
}


def judge_sight(sight: Sight, height_px: int) -> Verdict:
    xy = seen_places(sight.joints)
    if np.isnan(size := body_size(xy)):
        return "nobody"
    shoulders = np.linalg.norm(np.subtract(*xy[SHOULDERS]))
    trunk = np.linalg.norm(xy[NECK] - xy[HIPS].mean(axis=0))
    sunk = np.isnan(trunk) and xy[NECK, 1] - xy[NOSE, 1] < HEAD_SUNK_BELOW * shoulders
    if trunk < STEEP_BELOW * shoulders or sunk:
        return "steep"
    if size * height_px < FAR_BELOW_PX or size < FAR_BELOW_SHARE:
        return "far"
    return "unclear" if np.isnan(xy[ELBOWS + WRISTS, 0]).sum() > 2 else "good"


def usual(verdicts: Iterable[Verdict]) -> Verdict:
    """People bend and step away, so one frame says little."""
    counts = Counter(verdicts)
    absent = counts.pop("nobody", 0)
    return counts.most_common(1)[0][0] if counts.total() > PRESENT_SHARE * (counts.total() + absent) else "nobody"
