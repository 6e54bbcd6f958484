"""The walk test's frames, which show what the teacher misses too: people crouching and lying.

Whoever signs a test vouches that one person was alone in the zone, and no more. So only the zone is kept of a frame
in which the walker was found, and it counts as checked once the test is signed. Where the walker was lost, no one has
said where they are in the picture: that frame goes to review.
"""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import shapely

from hitl.people.captures import boxes_of, capture
from hitl.people.doubts import SURE_SCORE
from hitl.people.models import Reason, slot_of
from hitl.review.models import Labelled
from hitl.review.queue import Question, offer
from hitl.review.samples import delete_samples, samples_of, set_labels, store
from twin.alarms.pictures import pixels_of
from twin.alarms.witnesses import WAIST_M
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.plan.shapes import Polygon
from twin.plan.workshop import Plan
from twin.walktests.following import Record
from twin.walktests.models import Pose, Step
from vision.arrays import Floats, Image
from vision.camera import CameraModel

EVERY_S = 3.0
MOST_FOUND = {Pose.WALK.value: 12, Pose.CROUCH.value: 2, Pose.LIE.value: 2}  # from one camera in one step
MOST_LOST = 2
HEADROOM_M = 2.0
GREY = 114


class WalkFrames:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._taken: dict[str, float] = {}
        self._counts: Counter[tuple[int, str, str]] = Counter()

    def collect(self, plan: Plan, reels: dict[str, tuple[Picture, ...]], now: float) -> None:
        running = Step.objects.filter(test__workshop=self._workshop, starts__lte=now, ends__gt=now)
        for step in running.select_related("test"):
            record, zone = Record.model_validate(step.record), plan.zone(step.test.zone)
            for camera in plan.cameras:
                pictures, model = reels.get(camera.slug), camera.model()
                if not (zone and pictures and model and camera.slug in step.test.basis["cameras"]):
                    continue
                picture, key = pictures[-1], (step.pk, camera.slug, record.state)
                most = {"seen": MOST_FOUND[step.pose], "lost": MOST_LOST}.get(record.state, 0)
                due = max(step.starts, self._taken.get(camera.slug, 0) + EVERY_S)
                if picture.time < due or self._counts[key] >= most:
                    continue
                if record.state == "seen":
                    kept = self._keep(step, camera.slug, model.resized(picture.size_wh), zone.polygon, picture)
                elif kept := record.last is None or bool(model.in_view([(*record.last, 0)])[0]):
                    frame = capture(self._workshop, camera.slug, picture, Reason.WALK_TEST, pictures)
                    offer(slot_of(self._workshop), frame, Question(Reason.WALK_TEST, 0.9))
                if kept:
                    self._taken[camera.slug] = picture.time
                    self._counts[key] += 1

    def settle(self) -> None:
        """The frames of a signed test are checked, and those of a discarded one go."""
        unsigned = samples_of(slot_of(self._workshop)).filter(reason=Reason.WALK_TEST, labelled=Labelled.NOT_YET)
        for key in set(unsigned.exclude(key="").values_list("key", flat=True)):
            test = self._workshop.walk_tests.filter(pk=key).first()
            if test is None:
                delete_samples(unsigned.filter(key=key))
            elif test.signed:
                for sample in unsigned.filter(key=key):
                    set_labels(sample, Labelled.PERSON, test.signed_by, shapes=sample.shapes)

    def _keep(self, step: Step, camera: str, model: CameraModel, zone: Polygon, picture: Picture) -> bool:
        boxes, outline = boxes_of(picture), _outline(model, zone)
        boxes = boxes[shapely.intersects(outline, shapely.box(*boxes[:, :4].T))]
        if len(boxes) != 1 or boxes[0, 4] < SURE_SCORE or (image := pixels_of(picture)) is None:
            return False
        x, y = model.to_floor((boxes[0, :2] + boxes[0, 2:4]) / 2, WAIST_M)[0]
        if not shapely.intersects_xy(shapely.Polygon(zone), x, y):
            return False
        frame = capture(self._workshop, camera, replace(picture, boxes=boxes.tolist()), Reason.WALK_TEST)
        blanked = _blanked(image, outline, boxes[0, :4])
        store(slot_of(self._workshop), replace(frame, picture=blanked, key=str(step.test_id), data={}))
        return True


def _outline(model: CameraModel, zone: Polygon) -> shapely.Geometry:
    """The part of the picture that shows the zone's floor and the room above it."""
    shape = shapely.Polygon(zone)
    left, bottom, right, top = shape.bounds
    xy = np.stack(np.meshgrid(np.linspace(left, right, 30), np.linspace(bottom, top, 30)), -1).reshape(-1, 2)
    xy = xy[shapely.intersects_xy(shape, xy[:, 0], xy[:, 1])]
    xyz = np.vstack([np.column_stack([xy, np.full(len(xy), z)]) for z in (0, HEADROOM_M)])
    return shapely.MultiPoint(model.project(xyz[model.in_view(xyz)])).convex_hull


def _blanked(image: Image, outline: shapely.Geometry, box: Floats) -> Image:
    kept = np.zeros(image.shape[:2], np.uint8)
    corners = shapely.get_coordinates(shapely.union(outline, shapely.box(*box.tolist())).convex_hull)
    cv2.fillConvexPoly(kept, corners.round().astype(np.int32), (1,))
    return np.where(kept[..., None], image, np.uint8(GREY))
