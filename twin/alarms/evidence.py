"""Keeping the cameras' pictures of an alarm: when it opened, and when it was at its worst."""

from dataclasses import dataclass
from datetime import UTC, datetime

import shapely
from django.db import transaction

from twin.alarms.episodes import Episode
from twin.alarms.models import Alarm, Evidence, Kind
from twin.alarms.pictures import evidence_jpeg, people_in
from twin.alarms.witnesses import place_of, witnesses
from twin.live.cameras import PICTURE_KEPT_S, Picture, latest_picture, want_pictures
from twin.live.sharing import Newest
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan

ASKED = 4  # cameras; a wall may hide the place from some
KEPT = 2
EARLY_S = 0.5  # a picture from this long before the moment still shows it
OTHERS_WITHIN_S = 1.5
GIVE_UP_S = 10.0
ASK_FOR_S = 0.7  # until the next look: pictures cost CPU, and alarms come just when the site is busiest
MOST_ORIGINALS = 100

# The newest evidence as the cameras sent it, in memory only: a picture that is blurred and drawn on teaches nothing.
_originals = Newest("original", tuple[int, Picture])


def original_of(evidence: Evidence) -> Picture | None:
    pk, picture = _originals.get(_place_of_original(evidence)) or (None, None)
    return picture if picture and (pk, _taken(picture)) == (evidence.pk, evidence.taken) else None


def _place_of_original(evidence: Evidence) -> str:
    return str(evidence.pk % MOST_ORIGINALS)


def _taken(picture: Picture) -> datetime:
    return datetime.fromtimestamp(picture.time, UTC)


@dataclass(frozen=True, slots=True)
class _Order:
    alarm: Alarm
    cameras: list[Camera]
    place: shapely.Polygon | None
    moment: float


class Photographer:
    def __init__(self) -> None:
        self._orders: dict[tuple[int, bool], _Order] = {}  # by alarm, and whether it is of the peak

    def follow(self, plan: Plan, episode: Episode, alarm: Alarm, before: Alarm | None, time: float) -> None:
        worse = before is not None and alarm.kind != Kind.STAY and (alarm.peak or 0) > (before.peak or 0)
        if not plan.alarm_policy.evidence_days or not (before is None or worse):
            return
        place = place_of(plan, episode)
        failed = {fault["slug"] for fault in episode.faults if fault["kind"] == Kind.CAMERA}.union(alarm.cameras)
        cameras = (witnesses(plan, place) or [camera for camera in plan.cameras if camera.slug in failed])[:ASKED]
        if cameras:
            self._orders[alarm.pk, worse] = _Order(alarm, cameras, place, time if worse else episode.opened)

    def work(self, plan: Plan, time: float) -> None:
        for (pk, at_peak), order in list(self._orders.items()):
            pictures = [
                (camera, picture)
                for camera in order.cameras
                if (picture := latest_picture(plan.slug, camera.slug))
                and order.moment - EARLY_S <= picture.time <= order.moment + GIVE_UP_S
            ]
            patience_s = OTHERS_WITHIN_S if pictures else GIVE_UP_S
            if len(pictures) == len(order.cameras) or time - order.moment >= patience_s:
                del self._orders[pk, at_peak]
                _keep(order, pictures, at_peak, plan.alarm_policy.blur_heads)
            else:
                for slug in {camera.slug for camera in order.cameras} - {camera.slug for camera, _ in pictures}:
                    want_pictures(plan.slug, slug, ASK_FOR_S)


def _keep(order: _Order, pictures: list[tuple[Camera, Picture]], at_peak: bool, blur: bool) -> None:
    best = sorted(pictures, key=lambda seen: -people_in(seen[0], seen[1], order.place))[:KEPT]
    rows = [
        Evidence(
            alarm=order.alarm,
            camera=camera.name,
            camera_slug=camera.slug,
            taken=_taken(picture),
            at_peak=at_peak,
            blurred=blur,
            jpeg=jpeg,
        )
        for camera, picture in best
        if (jpeg := evidence_jpeg(camera, picture, order.place, blur))
    ]
    if rows:
        with transaction.atomic():
            order.alarm.evidence.filter(at_peak=at_peak).delete()
            Evidence.objects.bulk_create(rows)
        sent = {camera.slug: picture for camera, picture in best}
        for row in rows:
            _originals.put(_place_of_original(row), (row.pk, sent[row.camera_slug]), PICTURE_KEPT_S)
