"""Frames that a person pointed at: by "this is wrong", or by marking an alarm false."""

from hitl.people.captures import capture, moment
from hitl.people.models import Reason, slot_of
from hitl.people.reels import reel
from hitl.review.models import Item
from hitl.review.queue import Question, offer, open_items
from twin.alarms.evidence import original_of
from twin.alarms.lifecycle import episode_of
from twin.alarms.models import ZONE_KINDS, Alarm, Evidence, Kind
from twin.alarms.witnesses import place_of, witnesses
from twin.layout.models import Workshop
from twin.live.cameras import Picture
from twin.plan.cameras import Camera
from vision.errors import InputError

MOST_OPEN = 500  # these are never merged or crowded out
ABOUT_PEOPLE = (*ZONE_KINDS, Kind.CROWD)


def report_picture(workshop: Workshop, camera: Camera, taken: float | None, note: str = "") -> Item:
    """Queue the picture of about that time, or the newest."""
    pictures = live_pictures(workshop, camera)
    picture = min(pictures, key=lambda each: abs(each.time - taken)) if taken else pictures[-1]
    key = f"{camera.slug} {moment(picture.time):%Y%m%d%H%M%S}"
    return _ask(workshop, camera, picture, pictures, Question(Reason.REPORTED, 1.0, note, key, merge=False))


def report_evidence(evidence: Evidence, note: str = "") -> Item:
    alarm = evidence.alarm
    camera = alarm.workshop.plan.camera(evidence.camera_slug)
    if camera is None:
        raise InputError("The camera that took this picture is no longer on the plan.")
    return _about_alarm(alarm, camera, original_of(evidence), Reason.REPORTED, note)


def report_false_alarm(alarm: Alarm) -> None:
    """From each camera the picture of its peak, or else of its opening."""
    if alarm.kind not in ABOUT_PEOPLE:
        return
    plan = alarm.workshop.plan
    originals = {each.camera_slug: original_of(each) for each in alarm.evidence.defer("jpeg")}
    cameras = [camera for camera in plan.cameras if camera.slug in originals]
    for camera in cameras or witnesses(plan, place_of(plan, episode_of(alarm)))[:1]:
        try:
            _about_alarm(alarm, camera, originals.get(camera.slug), Reason.FALSE_ALARM, alarm.false_note)
        except InputError:
            continue  # with no picture there is nothing to ask


def _about_alarm(alarm: Alarm, camera: Camera, original: Picture | None, reason: Reason, note: str) -> Item:
    """The stored evidence is blurred and drawn on, so it is not used."""
    pictures = (original,) if original and camera.counts_people else live_pictures(alarm.workshop, camera)
    key = f"alarm {alarm.pk} {camera.slug} {f'{original.time:.0f}' if original else 'later'}"
    question = Question(reason, 0.95, note, key, {"alarm": alarm.pk, "later": not original}, merge=False)
    return _ask(alarm.workshop, camera, pictures[-1], pictures, question)


def live_pictures(workshop: Workshop, camera: Camera) -> tuple[Picture, ...]:
    if not camera.counts_people:
        raise InputError("This camera does not count people, so the person detector has nothing to learn from it.")
    if pictures := reel(workshop.slug, camera.slug):
        return pictures
    raise InputError("The camera has sent no usable picture in the last few seconds.")


def _ask(workshop: Workshop, camera: Camera, picture: Picture, around: tuple[Picture, ...], question: Question) -> Item:
    slot = slot_of(workshop)
    if open_items(slot).filter(mergeable=False).count() >= MOST_OPEN:
        raise InputError("%(count)s reported frames are waiting already. Review some of them first.", count=MOST_OPEN)
    return offer(slot, capture(workshop, camera.slug, picture, Reason(question.reason), around), question)
