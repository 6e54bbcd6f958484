"""A workshop's suppressions, between the database, its cameras' pictures and its engine.

The engine's thread only hands over masks. The clerk's thread reads the rows and looks at the pictures.
"""

import threading

import numpy as np

from twin.alarms.clerk import Clerk
from twin.alarms.pictures import pixels_of
from twin.engine import Engine, Tick
from twin.layout.models import Workshop
from twin.live.cameras import latest_picture, want_pictures
from twin.plan.workshop import Plan
from twin.snapshots import SuppressionSnapshot
from twin.suppressions.actions import end
from twin.suppressions.guard import LONGEST_GAP_S, Guard
from twin.suppressions.models import Ending, Suppression
from twin.tracking.masks import Mask
from twin.walktests.basis import calibration_digest

ASK_AFTER_S, ASK_FOR_S = 2.5, 0.3  # an edge with many cameras sends pictures less often unasked

clerk = Clerk("Checking suppressions")


class Warden:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._plan, self._time = workshop, workshop.plan, 0.0
        self._moved: set[str] = set()
        self._guards: dict[int, Guard] = {}
        self._looked: dict[str, float] = {}  # the time of each camera's last picture that was checked
        self._masks: tuple[Mask, ...] = ()
        self._applied: tuple[Mask, ...] | None = None
        self._shown: list[SuppressionSnapshot] = []
        self._working = threading.Lock()

    def prepare(self, engine: Engine, now: float) -> None:
        self._plan, self._time = engine.plan, now
        # The first step must have its masks, or each restart would count the objects and raise their alarms.
        if self._applied is None or not clerk.on_duty:
            self.work()
            clerk.jobs[self._workshop.pk] = self.work
        if (masks := self._masks) != self._applied:
            engine.mask(masks)
            self._applied = masks

    def tick(self, plan: Plan, tick: Tick) -> None:
        self._moved.update(slug for slug, camera in tick.snapshot["cameras"].items() if camera["status"] == "moved")
        if self._shown:
            tick.snapshot["suppressions"] = self._shown

    def close(self) -> None:
        clerk.jobs.pop(self._workshop.pk, None)

    def work(self) -> None:
        with self._working:
            now, moved = self._time, self._moved.copy()
            rows = list(self._workshop.suppressions.filter(ended=None).defer("patch"))
            known, self._guards = self._guards, {}
            for row in rows:
                self._guards[row.pk] = known.get(row.pk) or Guard(row, now)
            for camera in {row.camera for row in rows}:
                self._look(camera, [self._guards[row.pk] for row in rows if row.camera == camera], now)
            endings = {row: self._ending(row, moved) for row in rows}
            pauses = {row: self._guards[row.pk].pause(now) for row in rows if not endings[row]}
            # Before any write, which may wait or fail.
            self._masks = tuple(self._guards[row.pk].mask() for row, pause in pauses.items() if not pause)
            self._shown = [
                SuppressionSnapshot(id=row.pk, camera=row.camera, x=row.x, y=row.y, paused=bool(pause))
                for row, pause in pauses.items()
            ]
            for row, ending in endings.items():
                if ending:
                    end(row, ending)
                elif row.pause != pauses[row]:
                    Suppression.objects.filter(pk=row.pk, ended=None).update(pause=pauses[row])
            self._moved -= moved

    def _look(self, camera: str, guards: list[Guard], now: float) -> None:
        picture = latest_picture(self._workshop.slug, camera)
        if picture and now - picture.time > ASK_AFTER_S:
            want_pictures(self._workshop.slug, camera, ASK_FOR_S)
        if not picture or picture.time == self._looked.get(camera) or now - picture.time > LONGEST_GAP_S:
            return
        self._looked[camera] = picture.time
        if picture.status == "ok" and picture.searched and (image := pixels_of(picture)) is not None:
            boxes = np.reshape(picture.boxes, (-1, 5)) / (*picture.size_wh * 2, 1)
            for guard in guards:
                guard.check(image, boxes, picture.time, now)
            if any(guard.in_doubt for guard in guards):
                want_pictures(self._workshop.slug, camera)

    def _ending(self, row: Suppression, moved: set[str]) -> Ending | None:
        camera = self._plan.camera(row.camera)
        if camera is None:
            return Ending.REMOVED
        if calibration_digest(camera) != row.calibration:
            return Ending.RECALIBRATED
        return Ending.MOVED if row.camera in moved else Ending.GONE if self._guards[row.pk].gone else None
