"""Tasks of the tests' own for the queue, so that it is tested apart from what the real ones do with an answer."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hitl.review import kinds
from hitl.review.kinds import Choice, Extras, ReviewKind, Tool
from hitl.review.shapes import Shape
from twin.accounts.roles import Role
from twin.registry.models import Slot, Task

SIZE = (320, 200)


def frame(seed=0, figure_at=None, noise=0):
    """A floor that depends on the seed, perhaps with a figure on it."""
    blocks = np.random.default_rng(seed).integers(60, 200, (5, 8, 3), np.uint8)
    image = cv2.resize(blocks, SIZE)
    if figure_at is not None:
        image[80:120, figure_at : figure_at + 14] = 10
    return (image + np.random.default_rng(noise).normal(0, noise, image.shape)).clip(0, 255).astype(np.uint8)


def jpeg(seed=0):
    return cv2.imencode(".jpg", frame(seed))[1].tobytes()


def person(x=100, **more):
    return Shape(label="person", box=(x, 60, x + 40, 140), **more)


@pytest.fixture
def tasks(workshop, monkeypatch):
    """Their slots, with the `submissions` and library `changes` that they were told of."""
    told = SimpleNamespace(submissions=[], changes=[], gesture_names=["ok", "stop"])
    common = {
        "on_submit": told.submissions.append,
        "on_library_changed": lambda slot, actor: told.changes.append(slot),
    }
    bench = {"subjects": lambda workshop: {"bench": "Bench 1"}, "may_add_classes": True, **common}
    route = Choice("route", "Route", {"rework": "Rework", "scrap": "Scrap"})
    made = [
        ReviewKind(
            Task.PEOPLE,
            Role.SAFETY,
            (Tool.BOXES, Tool.NEGATIVES, Tool.HEAD_POINTS),
            {"suspect": "Motionless", "doubt": "Doubtful"},
            classes=lambda slot: ["person"],
            negative_words=("Person", "Not a person"),
            **common,
        ),
        ReviewKind(
            Task.DEFECTS,
            Role.QUALITY,
            (Tool.LABEL, Tool.BOXES),
            {"doubt": "Doubtful"},
            subjects=lambda workshop: {"strip": "Cold strip"},
            classes=lambda slot: {"good": "Good", "scratches": "Scratches", "rolled-in_scale": "Rolled-in scale"},
            unboxed=("good",),
            may_add_classes=True,
            extras=lambda item: Extras(choices=[route], overlay_url=item.data.get("heat", "")),
            shows_people=False,
            lossless=True,
            **common,
        ),
        ReviewKind(Task.GESTURES, Role.SAFETY, (Tool.BOXES,), classes=lambda slot: told.gesture_names, **bench),
        ReviewKind(Task.TOOLS, Role.SAFETY, (Tool.POLYGONS,), classes=lambda slot: ["driver"], **bench),
        ReviewKind(Task.ACTIONS, Role.SAFETY, (), {"doubt": "Doubtful"}, **bench),
    ]
    monkeypatch.setattr(kinds, "_kinds", {kind.task: kind for kind in made})
    for kind in made:
        setattr(told, kind.task.value, Slot(workshop, kind.task, next(iter(kind.subjects(workshop)))))
    return told
