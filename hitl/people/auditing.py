"""Taking frames for the teacher: one an hour from each camera, and spot checks as the budget allows."""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Max

from hitl.people.agreement import Agreement, agreements
from hitl.people.captures import capture, moment
from hitl.people.labelling import waiting
from hitl.people.models import Reason, Tuning, slot_of
from hitl.people.reports import live_pictures
from hitl.people.teacher import hand_over, postponed, require_teacher, summon
from hitl.review.samples import samples_of, store
from hitl.training.periods import is_working
from twin.alarms.pictures import pixels_of
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.plan.cameras import Camera
from vision.arrays import Image
from vision.detection.variety import novelty, thumbnail

ASKED = "asked"  # the key of a spot check that a person asked for
WARM_UP_S = 300.0  # after a start, which is busy enough
BATCH = 8  # loading the teacher costs as much as several frames
MOST_AT_ONCE = 40
APART_S = 10.0
LONGEST_WAIT = timedelta(seconds=BATCH * APART_S + 30)
FIRST_CHARGE = timedelta(seconds=60)  # until the worker has said what the batch cost
SETTLED_S = 600  # into the hour: at its start a shift may not have arrived


class Auditor:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._started, self._took = workshop, 0.0, 0.0
        self._checked: dict[str, float] = {}
        self._thumbnails: dict[str, Image] = {}
        self._hourly: dict[str, float] | None = None

    def sample_hourly(self, reels: dict[str, tuple[Picture, ...]], now: float) -> None:
        """These make the months' evaluation sets, so nothing ever trains on them."""
        local, slot = moment(now).astimezone(self._workshop.tzinfo), slot_of(self._workshop)
        hour = local.replace(minute=0, second=0, microsecond=0).timestamp()
        if now - hour < SETTLED_S or not is_working(self._workshop, now):
            return
        if self._hourly is None:
            newest = (
                samples_of(slot).filter(reason=Reason.HOURLY).order_by().values_list("camera").annotate(Max("taken"))
            )
            self._hourly = {camera: taken.timestamp() for camera, taken in newest}
        for camera, pictures in reels.items():
            if self._hourly.get(camera, 0) < hour:
                self._hourly[camera] = now
                frame = capture(self._workshop, camera, pictures[-1], Reason.HOURLY)
                store(slot, replace(frame, held_out=True, pinned=True))

    def audit(self, reels: dict[str, tuple[Picture, ...]], tuning: Tuning, now: float) -> None:
        self._started = self._started or now
        unlabelled = waiting(self._workshop).exclude(reason=Reason.COMMISSIONING)
        asked = list(unlabelled.filter(key=ASKED).values_list("pk", flat=True))
        if asked and summon():
            hand_over(asked)
        paid_for = tuning.audit_after is None or tuning.audit_after <= moment(now)
        if not (tuning.audit_percent and paid_for and now - self._started >= WARM_UP_S):
            return
        frames = list(unlabelled.order_by("-taken").values_list("pk", "taken")[:MOST_AT_ONCE])
        if len(frames) < BATCH and now - self._took >= APART_S:
            self._take(reels, now)
        ready = frames and (len(frames) >= BATCH or moment(now) - frames[0][1] >= LONGEST_WAIT)
        if ready and not postponed(frames[-1][1], moment(now)) and summon():
            hand_over(pk for pk, _ in frames)
            tuning.audit_after = moment(now) + FIRST_CHARGE
            tuning.save(update_fields=["audit_after"] if tuning.pk else None)

    def _take(self, reels: dict[str, tuple[Picture, ...]], now: float) -> None:
        """From the camera that has waited longest; one that may be missing people waits a quarter as long."""
        known, self._took = agreements(self._workshop), now

        def urgency(camera: str) -> float:
            agreement = known.get(camera, Agreement())
            doubted = agreement.found < agreement.people and not agreement.sound
            return (now - self._checked.get(camera, self._started)) * (4 if doubted else 1)

        if camera := max(reels, key=urgency, default=None):
            self._checked[camera], pictures = now, reels[camera]
            if (image := pixels_of(pictures[-1])) is None:
                return
            small, before = thumbnail(image), self._thumbnails.get(camera)
            if before is None or novelty(small, [before]) > 0:  # an unchanged scene would get the same answer
                self._thumbnails[camera] = small
                store(
                    slot_of(self._workshop), capture(self._workshop, camera, pictures[-1], Reason.SPOT_CHECK, pictures)
                )


def check_now(workshop: Workshop, camera: Camera) -> None:
    """One spot check, whatever the budget."""
    require_teacher()
    pictures, asked = live_pictures(workshop, camera), waiting(workshop).filter(key=ASKED, camera=camera.slug)
    if not asked.exists():
        store(
            slot_of(workshop),
            replace(capture(workshop, camera.slug, pictures[-1], Reason.SPOT_CHECK, pictures), key=ASKED),
        )
    if summon(insist=True):
        hand_over(asked.values_list("pk", flat=True))
