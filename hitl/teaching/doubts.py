"""Doubtful results, as questions for the review queue, and what follows from the answers."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from hitl.review.kinds import Extras, Submission
from hitl.review.models import Item
from hitl.review.pictures import prepare
from hitl.review.queue import Question, offer
from hitl.review.samples import Capture
from hitl.review.shapes import Shape
from hitl.teaching.models import Trace
from hitl.training.booking import book, obstacle_to
from twin.accounts.audit import Actor
from twin.registry.models import Slot, Task
from twin.registry.versions import live_version
from twin.workstations.models import Bench, moment
from vision.edge.workstation_protocol import Doubt

DOUBT = "doubt"
GUESSES_SHOWN = 3


@transaction.atomic
def take_doubt(bench: Bench, doubt: Doubt, time: float) -> None:
    is_action, (width, height) = doubt.kind == "action", prepare(doubt.picture, "picture").size_wh
    shapes = [
        Shape(label=box.name, box=(x1 * width, y1 * height, x2 * width, y2 * height), score=box.score)
        for box in doubt.boxes
        for x1, y1, x2, y2 in [box.xyxy]
    ]
    likeliest = dict(sorted(doubt.scores.items(), key=lambda guess: -guess[1])[:GUESSES_SHOWN])
    capture = Capture(
        doubt.picture,
        camera=bench.camera,
        taken=moment(time),
        reason=DOUBT,
        label=doubt.name if is_action else "",
        shapes=shapes,
        data={"scores": likeliest or {doubt.name: doubt.confidence}},
    )
    item = offer(
        bench.slot(Task.ACTIONS if is_action else Task.GESTURES), capture, Question(DOUBT, 1 - doubt.confidence)
    )
    if doubt.trace and item.repeats == 1 and item.sample and doubt.end > doubt.start:
        Trace.objects.create(sample=item.sample, npz=doubt.trace, seconds=doubt.end - doubt.start)


def extras(item: Item) -> Extras:
    questions = {
        Task.ACTIONS: gettext("Which action do these three moments show?"),
        Task.GESTURES: gettext("Draw a box round the hands of each gesture, and name it."),
        Task.TOOLS: gettext("Outline each tool and workpiece, and name it."),
    }
    scores = item.sample.data.get("scores", {}) if item.sample else {}
    return Extras(
        question=questions[Task(item.task)],
        facts=[(name, f"{score:.0%}") for name, score in scores.items()],
        link=reverse("teach", args=[item.workshop.slug, item.subject, item.task]),
        link_title=gettext("Back to teaching"),
    )


def on_submit(submission: Submission) -> None:
    if submission.sample.reason == DOUBT:
        learn_later(submission.item.slot, submission.actor)


def learn_later(slot: Slot, actor: Actor) -> None:
    """Only a model in service is kept up by itself: the first is trained and deployed by whoever teaches it."""
    if live_version(slot) and not obstacle_to(slot):
        book(slot, actor, cause=gettext_noop("Doubtful results were reviewed"))
