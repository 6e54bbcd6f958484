"""The questions that the twin asks by itself about a workshop's cameras, at a bounded rate."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from django.utils import timezone

from hitl.people.captures import among, boxes_of, capture, suppressed
from hitl.people.doubts import doubtful, never_stirs, unseen
from hitl.people.models import Reason, Tuning, slot_of
from hitl.people.stakeout import ASK_AGAIN_S, Stakeout, Suspect
from hitl.review.queue import Question, offer, open_items, withdraw
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from vision.boxes import intersections, iou
from vision.camera import CameraModel

AN_HOUR = {Reason.SUSPECT: 20, Reason.OTHER_CAMERA: 4, Reason.DOUBT: 2}  # from one camera
LOOK_EVERY_S = 1.9  # a camera that someone watches sends far more pictures
LATER_FRAMES_S = 2.5  # for which a question waits
RECHECK_S = 3.0
CLEAR_VIEW_S = 30.0  # for which a suspect waits for a picture with no one in front of it


@dataclass(frozen=True)
class _Waiting:
    picture: Picture
    focus: list[list[float]]
    question: Question
    suspect: Suspect | None = None


@dataclass
class _Camera:
    stakeout: Stakeout = field(default_factory=Stakeout)
    looked: float = 0.0
    unseen: set[int] = field(default_factory=set)  # in the last picture
    reported: deque[int] = field(default_factory=lambda: deque(maxlen=50))  # those whom it was asked about
    doubted: list[list[float]] = field(default_factory=list)
    asked: dict[Reason, deque[float]] = field(default_factory=lambda: {r: deque(maxlen=n) for r, n in AN_HOUR.items()})
    waiting: list[_Waiting] = field(default_factory=list)

    def may_ask(self, reason: Reason, now: float) -> bool:
        return len(self.asked[reason]) < AN_HOUR[reason] or now - self.asked[reason][0] >= 3600

    def ask(self, waiting: _Waiting) -> None:
        self.asked[Reason(waiting.question.reason)].append(waiting.picture.time)
        self.waiting.append(waiting)


class Feeder:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._cameras: dict[str, _Camera] = defaultdict(_Camera)
        self._plan: Plan | None = None
        self._models: dict[str, CameraModel | None] = {}
        self._coverage = Coverage(workshop.plan)

    def hear(self, plan: Plan, tuning: Tuning, tick: Tick) -> None:
        if plan is not self._plan:
            self._plan, self._models = plan, {camera.slug: camera.model() for camera in plan.cameras}
            self._coverage = Coverage(plan)
        answered = []
        for observation in tick.observations:
            if model := self._models.get(observation.camera):
                answered += self._cameras[observation.camera].stakeout.hear(observation, model, tuning, tick)
        if answered:
            items = open_items(slot_of(self._workshop)).filter(pk__in=answered, visits=None)
            withdraw(items.exclude(claimed_until__gt=timezone.now()))

    def look(self, slug: str, pictures: tuple[Picture, ...], ticks: Sequence[Tick]) -> None:
        camera, picture, now = self._cameras[slug], pictures[-1], ticks[-1].time
        if picture.time - camera.looked >= LOOK_EVERY_S:
            camera.looked = picture.time
            self._ask_about_suspects(slug, pictures, now)
            self._ask_about_doubts(slug, picture, now)
            self._ask_about_misses(slug, picture, min(ticks, key=lambda tick: abs(tick.time - picture.time)))
        while camera.waiting and now - camera.waiting[0].picture.time >= LATER_FRAMES_S:
            each = camera.waiting.pop(0)
            frame = capture(self._workshop, slug, each.picture, Reason(each.question.reason), pictures, each.focus)
            item = offer(slot_of(self._workshop), frame, each.question)
            if each.suspect:
                each.suspect.item = item.pk

    def _ask_about_suspects(self, slug: str, pictures: tuple[Picture, ...], now: float) -> None:
        camera, picture, boxes = self._cameras[slug], pictures[-1], boxes_of(pictures[-1])[:, :4]
        for suspect in camera.stakeout.due(now):
            place = suspect.still.box[None] * (picture.size_wh * 2)
            if not (camera.may_ask(Reason.SUSPECT, now) and among(place, boxes).any()):
                continue
            own = boxes[iou(place, boxes).argmax()]
            if np.count_nonzero(intersections(own[None], boxes)) > 1 and now - suspect.since < CLEAR_VIEW_S:
                continue
            if self._is_suppressed(slug, suspect) or self._asked_elsewhere(slug, suspect):
                suspect.ask_after = now + RECHECK_S
                continue
            suspect.ask_after, suspect.asked = now + ASK_AGAIN_S, True
            usefulness = 0.15 + 0.4 * suspect.still.stillness + 0.1 * (suspect.person is not None)
            usefulness += 0.25 * never_stirs(pictures, suspect.still.box)
            camera.ask(_Waiting(picture, [own.tolist()], Question(Reason.SUSPECT, round(usefulness, 2)), suspect))

    def _is_suppressed(self, slug: str, suspect: Suspect) -> bool:
        return bool(among(suspect.still.box[None], suppressed(self._workshop, slug, (1, 1))).any())

    def _asked_elsewhere(self, slug: str, suspect: Suspect) -> bool:
        """One camera's view settles that it is a person. Once that view is rejected, the next one is asked about."""
        return suspect.person is not None and any(
            other.person == suspect.person and other.asked and not self._is_suppressed(camera, other)
            for camera, each in self._cameras.items()
            if camera != slug
            for other in each.stakeout.suspects
        )

    def _ask_about_doubts(self, slug: str, picture: Picture, now: float) -> None:
        """One frame's stray box is not worth a person's time, so there must be some in two pictures running."""
        camera, weak = self._cameras[slug], doubtful(boxes_of(picture))
        before, camera.doubted = camera.doubted, weak.tolist()
        if before and len(weak) and camera.may_ask(Reason.DOUBT, now):
            weak = weak[~among(weak, suppressed(self._workshop, slug, picture.size_wh))]
            if len(weak):
                camera.doubted = []
                camera.ask(_Waiting(picture, weak.tolist(), Question(Reason.DOUBT, min(0.2 + 0.05 * len(weak), 0.4))))

    def _ask_about_misses(self, slug: str, picture: Picture, tick: Tick) -> None:
        camera, model = self._cameras[slug], self._models.get(slug)
        if not model or len(self._models) < 2 or not camera.may_ask(Reason.OTHER_CAMERA, tick.time):
            return
        missed = unseen(slug, model.resized(picture.size_wh), self._coverage, boxes_of(picture), tick)
        again, camera.unseen = sorted(camera.unseen.intersection(missed).difference(camera.reported)), set(missed)
        if again:
            camera.reported.extend(again)
            camera.ask(_Waiting(picture, [missed[person] for person in again], Question(Reason.OTHER_CAMERA, 0.6)))
