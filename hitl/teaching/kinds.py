"""A workstation's three tasks, as the registry, the review queue and the training runs know them."""

from functools import partial
from pathlib import Path

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from hitl.review.kinds import ReviewKind, Tool, register_review
from hitl.teaching import doubts, lessons, syllabus
from hitl.teaching.pictures import PICKED
from hitl.teaching.results import results
from hitl.training.judging import Judgement, Scores, no_worse
from hitl.training.trainers import Trainer, register_trainer
from twin.registry.kinds import Kind, register_kind
from twin.registry.models import Slot, Task
from twin.workstations.benches import ENGINEERS
from vision.actions.recogniser import Recogniser
from vision.actions.segments import IDLE
from vision.actions.spec import ENCODER_FILE
from vision.actions.tools import ToolEncoder
from vision.detection.detector import Detector
from vision.errors import InputError

MEASURES = {
    Task.ACTIONS: {
        "f1": _("Segment F1"),
        "frame_accuracy": _("Frame accuracy"),
        "precision": _("Precision"),
        "recall": _("Recall"),
        "delay_s": _("Delay (s)"),
        "clips": _("Clips"),
        "marks": _("Marks"),
        "doubts": _("Reviewed doubts"),
        "variant": _("Network"),
        "hands": _("Hand joints"),
        "encoder": _("Tool encoder"),
    },
    Task.GESTURES: {
        "ap50": _("mAP50"),
        "precision": _("Precision"),
        "recall": _("Recall"),
        "pictures": _("Pictures"),
        "min_score": _("Threshold"),
    },
    Task.TOOLS: {"mean_iou": _("Mean IoU"), "pictures": _("Pictures")},
}


def register() -> None:
    kind = partial(Kind, role=ENGINEERS, subjects=syllabus.subjects, panel="teaching/panel.html", panel_context=results)
    register_kind(kind(Task.ACTIONS, check=lambda folder: Recogniser(folder).eyes(), measures=MEASURES[Task.ACTIONS]))
    register_kind(kind(Task.GESTURES, check=_gesture_detector, measures=MEASURES[Task.GESTURES], panel=""))
    register_kind(
        kind(Task.TOOLS, check=lambda folder: ToolEncoder(folder / ENCODER_FILE), measures=MEASURES[Task.TOOLS])
    )

    review = partial(
        ReviewKind,
        reviewers=ENGINEERS,
        reasons={doubts.DOUBT: _("Doubtful"), PICKED: _("Picked from a clip")},
        subjects=syllabus.subjects,
        classes=syllabus.classes,
        may_add_classes=True,
        on_class_added=syllabus.list_class,
        extras=doubts.extras,
        on_submit=doubts.on_submit,
    )
    register_review(review(Task.ACTIONS, tools=(Tool.LABEL,), classes=_actions_and_idle))
    register_review(review(Task.GESTURES, tools=(Tool.BOXES,)))
    register_review(review(Task.TOOLS, tools=(Tool.POLYGONS,)))

    few_gestures = partial(lessons.lack_of_pictures, fewest=lessons.FEWEST_GESTURE_PICTURES)
    few_tools = partial(lessons.lack_of_pictures, fewest=lessons.FEWEST_TOOL_PICTURES)
    for task, judge, minutes, obstacle in (
        (Task.ACTIONS, no_worse(f1=0.03, frame_accuracy=0.02), 10, lessons.lack_of_clips),
        (Task.GESTURES, no_worse(ap50=0.02), 20, few_gestures),
        (Task.TOOLS, _judge_encoder, 5, few_tools),
    ):
        train, score = f"hitl.teaching.tasks.train_{task}", f"hitl.teaching.tasks.score_{task}"
        register_trainer(Trainer(task, train, score, judge, minutes, oscillation=False, obstacle=obstacle))


def _actions_and_idle(slot: Slot) -> dict[str, str]:
    return {**{name: name for name in syllabus.classes(slot)}, IDLE: gettext("Idle")}


def _gesture_detector(folder: Path) -> None:
    if Detector(folder).spec.classes == ("person",):
        raise InputError("This model finds people, not gestures.")


def _judge_encoder(candidate: Scores, live: Scores | None) -> Judgement:
    return Judgement(True, gettext_noop("An encoder changes nothing until an action recogniser is trained with it."))
