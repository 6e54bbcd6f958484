"""What a run learns from, what it is judged on, and the judgement."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from hitl.people import scoring
from hitl.people.judging import judge
from hitl.people.lessons import lessons, obstacle, split
from hitl.people.opening import check_detector
from hitl.review.answers import Answer
from hitl.review.models import Labelled
from hitl.review.queue import Question, offer
from hitl.review.reviewing import submit
from hitl.review.samples import Capture, samples_of, store
from hitl.review.shapes import Shape
from hitl.training.booking import open_run
from hitl.training.tasks import runs
from tests.callers import user_in
from tests.films import COAT, Shot
from twin.registry.versions import live_version
from vision.boxes import Detections
from vision.detection.detector import SHIPPED_PEOPLE_MODEL
from vision.detection.spec import DetectorSpec
from vision.errors import InputError
from vision.training.budget import Budget

MARCH = datetime(2027, 3, 1, 8, tzinfo=UTC)
LIVE = {"recall": 0.9, "precision": 0.9, "people": 120, "checked_recall": 0.9, "checked_ap50": 0.9}
LIVE |= {"checked_people": 20, "teacher_recall": 0.9, "teacher_ap50": 0.9, "teacher_people": 100}


def person(box, **more):
    return Shape(label="person", box=tuple(box[:4]), **more)


def add(slot, camera, after_s, labelled=Labelled.MODEL, picture=None, shapes=None, **more):
    picture = np.zeros((16, 16, 3), np.uint8) if picture is None else picture
    shapes = [person((1, 1, 5, 9))] if shapes is None else shapes
    taken = MARCH + timedelta(seconds=after_s)
    return store(slot, Capture(picture, camera, taken, shapes=shapes, labelled=labelled, **more)).pk


def test_the_last_fifth_of_each_camera_is_kept_apart_with_a_gap_before_it(slot):
    east = [add(slot, "east", 2 * n) for n in range(20)]
    west = [add(slot, "west", 60 * n, Labelled.PERSON) for n in range(5)]
    hourly, correction = add(slot, "north", 0, held_out=True), add(slot, "east", 900, Labelled.PERSON)
    add(slot, "east", 500, Labelled.NOT_YET)
    parts = split(slot)
    assert set(parts["score"]) == {*east[16:], west[4], hourly}
    assert set(parts["learn"]) == {*east[:14], *west[:4], correction}


def test_too_few_people_is_an_obstacle_and_empty_frames_do_not_lift_it(slot):
    for second in range(20):
        add(slot, "west", second, shapes=[])
    assert "at least 15" in obstacle(slot)
    add(slot, "west", 99, shapes=[person((1, 1, 5, 9))] * 15)
    assert obstacle(slot) == ""


def test_a_coat_that_a_person_ruled_out_is_no_person_in_the_teachers_frames_but_someone_in_its_place_is(slot, plan):
    coat, later, worker = (
        Shot(plan, "west", *cast, now).picture() for now, cast in enumerate([([], [COAT])] * 2 + [([COAT], [])], 1)
    )
    add(slot, "west", 0, Labelled.PERSON, coat.jpeg, [person(coat.boxes[0], negative=True)])
    for after_s, picture in enumerate((later, worker), 1):
        add(slot, "west", after_s, picture=picture.jpeg, shapes=[person(coat.boxes[0])])
    taught = [(len(each.sample.xyxy), len(each.sample.negatives)) for each in lessons(slot, samples_of(slot))]
    assert taught == [(0, 1), (0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("changes", "accepted"),
    [
        ({}, True),
        ({"checked_recall": 0.85, "precision": 1, "checked_ap50": 1, "teacher_recall": 1}, False),
        ({"teacher_recall": 0.84}, False),
        ({"teacher_recall": 0.87, "checked_recall": 0.95}, True),
        ({"teacher_recall": 0.84, "checked_recall": 0.95}, False),
        ({"teacher_recall": 0.84, "checked_recall": 1}, True),
        ({"teacher_recall": 0.87, "checked_recall": 0.95, "teacher_people": 1000}, False),
        ({"teacher_recall": 0.88, "checked_recall": 0.95, "teacher_people": 1000}, True),
        ({"teacher_recall": 0.7, "checked_recall": 1, "checked_people": 200}, False),
        ({"precision": 0.7}, False),
        ({"recall": 0.95, "teacher_recall": 0.95, "worst_camera": -0.3}, False),
        ({"checked_recall": 1, "lost": 20, "kept": 0.2}, False),
        ({"lost": 2, "kept": 0.2}, True),
        ({"people": 3}, False),
    ],
)
def test_recall_comes_first_and_checked_frames_outrank_the_teachers(changes, accepted):
    assert judge(LIVE | changes, LIVE).accepted is accepted


@pytest.mark.parametrize("labelled", [Labelled.NOT_YET, Labelled.MODEL])
def test_forgetting_one_camera_is_refused_though_it_has_no_frame_to_be_scored_on(slot, monkeypatch, labelled):
    def people(minute):
        return [(minute * 20, y, minute * 20 + 9, y + 9) for y in (0, 20)]

    picture = np.zeros((40, 640, 3), np.uint8)
    for camera, count, how in (("west", 30, Labelled.MODEL), ("east", 4, labelled)):
        for minute in range(count):
            add(slot, camera, 60 * minute, how, picture, [person(box) for box in people(minute)])
    rows = {row.path: row for row in samples_of(slot)}

    def detect_all(blind_on, samples):
        [row] = (rows[each.path] for each in samples)
        xyxy = np.reshape([] if row.camera == blind_on else [each.box for each in row.shapes], (-1, 4))
        return [Detections(xyxy, np.full(len(xyxy), 0.9), np.zeros(len(xyxy), int))]

    monkeypatch.setattr(scoring, "Detector", str)
    monkeypatch.setattr(scoring, "detect_all", detect_all)
    session = SimpleNamespace(slot=slot, live_folder="none", budget=Budget(600), remember=lambda _, make: make())
    live, sound, forgetful = (scoring.score(session, blind_on) for blind_on in ("none", "north", "east"))
    assert judge(sound, live).accepted
    assert judge(forgetful, live).fields == {"count": 8}


def test_labels_that_no_model_agrees_with_prove_nothing():
    lost = {"recall": 0.0, "precision": 0.0, "people": 30, "checked_recall": 0.0, "checked_ap50": 0.0}
    assert not judge(lost, lost).accepted


def test_a_model_of_other_things_is_no_person_detector(tmp_path):
    check_detector(SHIPPED_PEOPLE_MODEL)
    (tmp_path / "model.onnx").symlink_to(SHIPPED_PEOPLE_MODEL / "model.onnx")
    spec = DetectorSpec.read(SHIPPED_PEOPLE_MODEL).model_copy(update={"classes": ("thumbs up",)})
    (tmp_path / "model.json").write_text(spec.model_dump_json())
    with pytest.raises(InputError, match="finds thumbs up"):
        check_detector(tmp_path)


def test_a_model_trained_on_spoiled_labels_is_refused(slot, plan, work, monkeypatch, settings):
    """Every label is spoiled alike, those kept apart too: each box lies beside its person."""
    monkeypatch.setattr(runs, "Budget", lambda _, *more: Budget(600, *more, most_steps=12))
    settings.TWIN_REHEARSAL = "builtins.list"
    rng, shipped = np.random.default_rng(0), live_version(slot)
    for minute in range(10):
        picture = Shot(plan, "west", rng.uniform((1, 1), (6, 7), (4, 2)), [], minute).picture()
        frame = Capture(picture.jpeg, "west", MARCH + timedelta(minutes=minute))
        item = offer(slot, frame, Question("reported", merge=False))
        spoiled = [person(np.add(box[:4], (30, 0, 30, 0))) for box in picture.boxes]
        submit(item, user_in("safety"), Answer(revision=0, shapes=spoiled))
    run = open_run(slot)
    assert not run.at_once
    work(booked=True)
    run.refresh_from_db()
    assert run.state == "done", run.error_text
    assert run.version.data["cameras"] == ["west"]
    assert run.version.accepted is False
    assert live_version(slot) == shipped
