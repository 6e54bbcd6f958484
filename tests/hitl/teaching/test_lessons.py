import base64

import cv2
import pytest
from django.urls import reverse

from hitl.review.answers import Answer
from hitl.review.models import Item, Labelled
from hitl.review.reviewing import submit
from hitl.review.samples import Capture, store
from hitl.review.shapes import Shape
from hitl.teaching import lessons
from hitl.teaching.models import Clip
from hitl.teaching.syllabus import add_template
from hitl.training.booking import obstacle_to, open_run
from tests.benches import API, PAGES, teach
from tests.callers import user_in
from tests.videos import scene
from twin.registry.models import Task, Version


def encoded(data):
    return base64.b64encode(data).decode()


def doubt(**fields):
    picture = encoded(cv2.imencode(".jpg", scene())[1])
    return {"name": "Cut", "start": 10, "end": 12.5, "confidence": 0.4, "picture": picture, **fields}


def marked(bench, *actions):
    marks = [{"start": place, "end": place + 1, "action": action} for place, action in enumerate(actions)]
    return bench.clips.create(name="clip", state="ready", seconds=9, marks=marks)


def test_a_doubtful_action_is_reviewed_and_then_learned_from_off_hours(bench, api_as, client_as, tmp_path):
    slot = teach(bench, Task.ACTIONS, ("Cut", "Tighten"), tmp_path).slot
    marked(bench, "Cut")
    body = doubt(kind="action", scores={"Cut": 0.4, "Tighten": 0.35}, trace=encoded(b"joints"))
    assert api_as("edge").post(API + "doubts/", body).status_code == 204
    item = Item.objects.get(task="actions", reason="doubt")
    assert "35%" in client_as("safety").get(f"/api/v1/workshops/hall/review-items/{item.pk}/").text
    assert not lessons.reviewed_doubts(slot, tmp_path)
    submit(item, user_in("quality"), Answer(revision=item.sample.revision, label="Tighten"))
    [lesson] = lessons.reviewed_doubts(slot, tmp_path)
    assert (lesson.path.read_bytes(), lesson.segments[0].action, lesson.segments[0].end) == (b"joints", "Tighten", 2.5)
    assert open_run(slot).state == "booked" and not open_run(slot).at_once


def test_a_doubtful_gesture_comes_with_its_box_in_pixels(bench, api_as):
    boxes = [{"name": "Cut", "xyxy": [0.25, 0.5, 0.5, 1], "score": 0.4}]
    edge = api_as("edge")
    assert "damaged" in edge.post(API + "doubts/", doubt(kind="gesture", picture="AAAA")).json()["detail"]
    edge.post(API + "doubts/", doubt(kind="gesture", boxes=boxes))
    assert Item.objects.get(task="gestures").sample.shapes[0].box == (80, 120, 160, 240)


def test_one_clip_in_five_is_kept_for_testing_but_never_an_action_s_only_one(bench):
    slot = bench.slot(Task.ACTIONS)
    assert obstacle_to(slot)
    clips = [marked(bench, "Cut") for _ in range(3)]
    lessons.keep_clips_for_testing(slot)
    assert not Clip.objects.filter(held_out=True) and not obstacle_to(slot)
    marked(bench, "Cut", "Tighten")
    for _ in range(2):
        lessons.keep_clips_for_testing(slot)
    assert Clip.objects.get(held_out=True) == clips[-1]


def test_a_picture_stays_in_its_part_as_others_are_added(bench, tmp_path):
    add_template(slot := bench.slot(Task.GESTURES), "sewing", None)

    def parts_after(seeds):
        for seed in seeds:
            shapes = [Shape(label=("Hemming", "Gathering")[seed % 2], box=(5, 5, 40, 40))]
            store(slot, Capture(scene(seed, (80, 60)), shapes=shapes, labelled=Labelled.PERSON))
        dataset = lessons.pictures(slot, tmp_path / str(seeds.stop))
        assert [dataset.classes[sample.class_ids[0]] for sample in dataset.samples[:2]] == list(dataset.classes)
        assert dataset.classes == ("Hemming", "Gathering")
        return {(sample.path.name, sample.path.parent.name) for sample in dataset.samples}

    first = parts_after(range(19))
    assert obstacle_to(slot) == "Label at least 20 pictures; there are 19."
    assert first < (later := parts_after(range(19, 40)))
    assert {part for _, part in later} == {"train", "valid", "test"} and not obstacle_to(slot)


@pytest.mark.parametrize(
    ("task", "report", "shown"),
    [
        ("gestures", {"curve": [{"threshold": 0.5, "precision": 0.9, "recall": 0.8, "f1": 0.85}]}, "data-lines"),
        ("actions", {"person_found": 0.4}, "only 40% of the frames"),
        ("actions", {"held_out": {"timelines": "imported nonsense"}}, "v1 is in service"),
    ],
)
def test_the_teaching_page_shows_what_a_report_holds(bench, client_as, tmp_path, task, report, shown):
    version, client = teach(bench, Task(task), ("Cut",), tmp_path), client_as("safety")
    Version.objects.update(report=report)
    assert shown in client.get(f"{PAGES}teach/{task}/").text
    assert client.get(reverse("model_version", args=["hall", version.pk])).status_code == 200
