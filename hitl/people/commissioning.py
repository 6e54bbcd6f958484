"""Fitting the detector to a new camera with no one's help: varied frames, the teacher's labels, and a run."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from hitl.people.captures import boxes_of, capture, moment
from hitl.people.doubts import SURE_SCORE
from hitl.people.models import Commission, Reason, Tuning, slot_of
from hitl.people.teacher import hand_over, postponed, require_teacher, summon, teacher_state
from hitl.review.models import Labelled, Sample
from hitl.review.samples import delete_samples, samples_of, store
from hitl.training.booking import book, obstacle_to
from hitl.training.periods import is_working
from twin.accounts.audit import Actor, actor_name, record
from twin.alarms.models import Kind
from twin.alarms.pictures import pixels_of
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.registry.versions import live_version
from vision.arrays import Image
from vision.detection.variety import novelty, thumbnail
from vision.errors import InputError

MOST_FRAMES, LEAST_FRAMES, FRAMES_IN_ALL = 60, 15, 500  # with people in them: from one camera, and from a workshop
MOST_EMPTY = 10
BATCH = 10
APART_S = 60.0
LEAST_NOVELTY = 0.001
HURRY = timedelta(minutes=2)
HURRIED_MINUTES = 8
PATIENCE = timedelta(days=1)  # after which a quiet camera is fitted with what it has
TRY_AGAIN = timedelta(days=7)
RESEND_S = 600.0


@dataclass
class Progress:
    """A commission's samples, by id."""

    peopled: list[int] = field(default_factory=list)
    empty: list[int] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)


def frames_wanted(plan: Plan) -> int:
    cameras = sum(camera.counts_people for camera in plan.cameras)
    return min(MOST_FRAMES, max(FRAMES_IN_ALL // max(cameras, 1), LEAST_FRAMES))


def progress_of(workshop: Workshop, commissions: list[Commission]) -> dict[str, Progress]:
    began = {each.camera: each.began for each in commissions if not each.booked}
    progress: dict[str, Progress] = defaultdict(Progress)
    if began:
        samples = samples_of(slot_of(workshop)).filter(reason=Reason.COMMISSIONING, taken__gte=min(began.values()))
        samples = samples.exclude(labelled=Labelled.NOT_YET, items__isnull=False)  # a reviewer has taken it over
        rows = samples.filter(camera__in=began).values_list("pk", "camera", "taken", "labelled", "class_names")
        for pk, camera, taken, labelled, names in rows:
            if taken >= began[camera]:
                own = progress[camera]
                (own.waiting if labelled == Labelled.NOT_YET else own.peopled if names.strip() else own.empty).append(
                    pk
                )
    return progress


def fitted_cameras(workshop: Workshop) -> set[str]:
    """Those whose people the live version has learned from."""
    version = live_version(slot_of(workshop))
    return set(version.data.get("cameras", ())) if version else set()


@transaction.atomic
def fit_now(workshop: Workshop, cameras: list[Camera], actor: Actor) -> None:
    require_teacher()
    if not (cameras := [camera for camera in cameras if camera.counts_people]):
        raise InputError("Only a camera that counts people can be fitted.")
    now = timezone.now()
    for camera in cameras:
        commission, _ = workshop.commissions.get_or_create(camera=camera.slug)
        commission.began = now if commission.booked else commission.began
        commission.hurry_until = commission.hurry_until or now + HURRY
        commission.hurried_by, commission.fell_short, commission.booked = actor_name(actor)[:150], False, None
        commission.save()
    record(actor, gettext_noop("Fitting started"), ", ".join(camera.name for camera in cameras), workshop=workshop)
    summon(insist=True)


class Commissioner:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._looked: dict[str, float] = {}
        self._thumbnails: dict[str, list[Image]] = defaultdict(list)
        self._sent: dict[int, float] = {}

    def work(self, plan: Plan, reels: dict[str, tuple[Picture, ...]], tuning: Tuning, now: float) -> None:
        if teacher_state() == "off":
            return
        commissions = list(self._workshop.commissions.all())
        if tuning.fit_automatically:
            self._begin({each.camera: each for each in commissions}, list(reels), now)
        open_ones = [each for each in commissions if not each.booked and (each.hurry_until or tuning.fit_automatically)]
        progress, wanted = progress_of(self._workshop, open_ones), frames_wanted(plan)
        self._sent = {pk: sent for pk, sent in self._sent.items() if now - sent < RESEND_S}
        finished, hurrying = [], False
        for commission in open_ones:
            own, hurry = progress[commission.camera], commission.hurry_until
            if len(own.empty) > MOST_EMPTY:  # so an empty night neither fills the quota nor outweighs the people
                delete_samples(Sample.objects.filter(pk__in=own.empty[MOST_EMPTY:], labelled=Labelled.MODEL))
            overdue = moment(now) - commission.began >= PATIENCE
            over = moment(now) >= hurry if hurry else overdue and len(own.peopled) >= LEAST_FRAMES
            full = over or len(own.peopled) + len(own.waiting) >= wanted
            if not full and commission.camera in reels:
                self._collect(commission, reels[commission.camera][-1], now)
            unsent = [pk for pk in own.waiting if pk not in self._sent]
            ready = (full or overdue or len(unsent) >= BATCH) and not postponed(commission.began, moment(now))
            if unsent and (hurry or ready) and summon():
                hand_over(unsent)
                self._sent |= dict.fromkeys(unsent, now)
            if full and not own.waiting:
                finished.append((commission, len(own.peopled)))
            elif hurry and teacher_state() == "unavailable":
                self._workshop.commissions.filter(pk=commission.pk).update(hurry_until=None)
            elif hurry:
                hurrying = True
        for commission, frames in finished:
            if not (hurrying and commission.hurry_until):  # cameras that were asked for together share one run
                self._finish(commission, frames, now)

    def _begin(self, commissions: dict[str, Commission], cameras: list[str], now: float) -> None:
        """For a new camera; again for one whose fit was refused, or that has come to miss people."""
        for camera in set(cameras) - set(commissions):
            self._workshop.commissions.get_or_create(camera=camera, defaults={"began": moment(now)})
        if rested := [each for each in commissions.values() if each.booked and moment(now) - each.booked >= PATIENCE]:
            alarms = self._workshop.alarms.filter(kind=Kind.MISSES_PEOPLE, closed=None)
            missing, fitted = set(alarms.values_list("subject", flat=True)), fitted_cameras(self._workshop)
            for each in rested:
                if each.camera in missing or (each.camera not in fitted and moment(now) - each.began >= TRY_AGAIN):
                    self._workshop.commissions.filter(pk=each.pk).update(began=moment(now), booked=None)

    def _collect(self, commission: Commission, picture: Picture, now: float) -> None:
        camera, apart_s = commission.camera, 1.0 if commission.hurry_until else APART_S
        if picture.time - self._looked.get(camera, 0) < apart_s or moment(picture.time) < commission.began:
            return
        self._looked[camera] = picture.time
        someone = (boxes_of(picture)[:, 4] >= SURE_SCORE).any()
        if not (commission.hurry_until or someone or is_working(self._workshop, now)):
            return
        if (image := pixels_of(picture)) is None or novelty(
            small := thumbnail(image), self._thumbnails[camera]
        ) < LEAST_NOVELTY:
            return
        self._thumbnails[camera] = [*self._thumbnails[camera][-2 * MOST_FRAMES :], small]
        store(slot_of(self._workshop), capture(self._workshop, camera, picture, Reason.COMMISSIONING))

    @transaction.atomic
    def _finish(self, commission: Commission, frames: int, now: float) -> None:
        slot, row = slot_of(self._workshop), self._workshop.commissions.filter(pk=commission.pk)
        if frames < LEAST_FRAMES or obstacle_to(slot):
            row.update(hurry_until=None, fell_short=True)
            return
        row.update(hurry_until=None, fell_short=False, booked=moment(now))
        self._thumbnails.pop(commission.camera, None)
        cause = gettext_noop("A camera's frames are ready")
        if commission.hurry_until:
            book(slot, commission.hurried_by, cause=cause, now=True, minutes=HURRIED_MINUTES)
        else:
            book(slot, None, cause=cause)
