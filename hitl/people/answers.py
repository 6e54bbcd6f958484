"""What a reviewer is asked about a frame of people, and what follows from the answer."""

from contextlib import suppress

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext

from hitl.people.captures import among, boxes_of
from hitl.people.models import Reason
from hitl.people.reels import reel
from hitl.review.kinds import Extras, Submission
from hitl.review.models import Item
from hitl.training.booking import book
from twin.accounts.audit import Actor
from twin.registry.models import Slot
from twin.suppressions.actions import confirm, end
from twin.suppressions.models import Ending
from vision.errors import InputError
from vision.images import read_image

QUESTIONS = {
    Reason.SUSPECT: gettext_lazy(
        "The highlighted box has not moved. Is it a person? Someone asleep or unconscious does not move either."
    ),
    Reason.TEACHER: gettext_lazy(
        "The teacher and the detector disagree about the highlighted boxes. Which are people?"
    ),
    Reason.OTHER_CAMERA: gettext_lazy(
        "Another camera finds someone at the highlighted box. Fit the box to them, or delete it if they do not show."
    ),
    Reason.DOUBT: gettext_lazy("The detector is unsure of the highlighted boxes. Are they people?"),
    Reason.WALK_TEST: gettext_lazy("The cameras lost the walker here. Draw a box round them, if they show."),
}
LATER = gettext_lazy("The alarm's own frame is no longer held, so this is a later one from the same camera.")
ANY_FRAME = gettext_lazy("Mark each box that is not a person, and draw one round everyone who lacks it.")


def extras(item: Item) -> Extras:
    question = str(QUESTIONS.get(item.reason, ANY_FRAME))  # type: ignore[call-overload]
    if alarm := item.data.get("alarm"):
        link = reverse("alarm", args=[item.workshop.slug, alarm])
        return Extras(
            f"{LATER} {question}" if item.data["later"] else question, link=link, link_title=_("Open the alarm")
        )
    return Extras(question)


def book_training(slot: Slot, actor: Actor) -> None:
    with suppress(InputError):  # too few people are labelled as yet; a later answer books it
        book(slot, actor, cause=gettext_noop("Frames were reviewed"))


def take_answer(submission: Submission) -> str | None:
    book_training(submission.item.slot, submission.actor)
    sample = submission.sample
    workshop = sample.workshop
    camera = workshop.plan.camera(sample.camera)
    if camera is None or "boxes" not in sample.data:
        return None
    was = np.reshape([shape.box for shape in submission.shapes_before if shape.negative], (-1, 4))
    now = np.reshape([shape.box for shape in sample.shapes if shape.negative], (-1, 4))
    people = [shape.box for shape in sample.shapes if not shape.negative]
    size = (sample.width, sample.height) * 2

    for suppression in workshop.suppressions.filter(camera=camera.slug, ended=None).defer("patch"):
        if among(np.multiply([suppression.box], size), was[among(was, people)]).any():
            end(suppression, Ending.UNDONE, submission.actor)

    detected = np.reshape(sample.data["boxes"], (-1, 5))
    false = detected[among(detected, now) & ~among(detected, was) & ~among(detected, people), :4]
    if not len(false):
        return None
    if submission.item.reason != Reason.SUSPECT and (pictures := reel(workshop.slug, camera.slug)):
        lately = np.vstack([boxes_of(each)[:, :4] / (each.size_wh * 2) for each in pictures])
        if not len(false := false[among(false, lately * size)]):
            return _("The camera no longer shows that box, so nothing is suppressed. The detector will learn from it.")
    image = read_image(sample.path)
    for box in false.tolist():
        confirm(workshop, camera, image, box, submission.actor)
    return ngettext(
        "%(count)s false detection no longer counts on this camera. A person who walks onto the spot still does.",
        "%(count)s false detections no longer count on this camera. A person who walks onto the spot still does.",
        len(false),
    ) % {"count": len(false)}
