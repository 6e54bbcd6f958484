import os
from datetime import timedelta

import pytest
from django.utils import timezone

from hitl.review import keeping, pictures, queue
from hitl.review.classes import add_class, classes_of
from hitl.review.datasets import as_dataset
from hitl.review.models import Item, Keeping, Labelled, Sample
from hitl.review.queue import Question, close_items, offer, open_items, refer, withdraw
from hitl.review.reviewing import reopen, waiting
from hitl.review.samples import Capture, delete_samples, samples_of, set_labels, store
from hitl.review.shapes import Shape
from tests.reviews import frame, jpeg, person
from vision.errors import InputError

DOUBT = Question("doubt")


def files():
    return [path for path in pictures.root().rglob("*") if path.is_file()]


def test_a_frame_that_differs_only_by_noise_is_a_repeat_but_one_where_someone_moved_is_not(tasks):
    first = offer(tasks.people, Capture(frame(1, 100), "ceiling"), DOUBT)
    again = offer(tasks.people, Capture(frame(1, 100, noise=6), "ceiling"), Question("doubt", 0.9))
    assert (again.pk, again.repeats, again.usefulness, len(files())) == (first.pk, 2, 0.9, 1)
    moved = offer(tasks.people, Capture(frame(1, 114), "ceiling"), Question("doubt", 0.95))
    elsewhere = offer(tasks.people, Capture(frame(1, 100), "door"), DOUBT)
    assert list(open_items(tasks.people)) == [moved, first, elsewhere]


def test_the_boxes_asked_about_decide_what_is_a_repeat_whatever_else_moves(tasks):
    coat = offer(tasks.people, Capture(frame(1), shapes=[person(100, focus=True)]), DOUBT)
    assert offer(tasks.people, Capture(frame(2), shapes=[person(102, focus=True)]), DOUBT) == coat
    assert offer(tasks.people, Capture(frame(1), shapes=[person(200, focus=True)]), DOUBT) != coat
    close_items(Item.objects.filter(pk=coat.pk), "ann")
    same = Capture(frame(1), shapes=[person(100, focus=True)])
    assert offer(tasks.people, same, DOUBT) == coat
    assert offer(tasks.people, same, Question("doubt", quiet_s=0)) != coat


def test_parts_awaiting_a_verdict_are_never_merged_crowded_out_or_deleted(tasks, monkeypatch):
    monkeypatch.setattr(queue, "MOST_OPEN", 2)
    parts = [offer(tasks.defects, Capture(frame()), Question("doubt", 0, key=key, essential=True)) for key in "aba"]
    others = [offer(tasks.defects, Capture(frame(seed)), Question("doubt", 1 / seed)) for seed in (1, 3, 2)]
    assert list(open_items(tasks.defects)) == [others[0], others[2], parts[0], parts[1]]
    assert delete_samples(samples_of(tasks.defects)) == 2
    assert list(open_items(tasks.defects)) == parts[:2]


def test_an_item_answered_elsewhere_is_asked_once_and_a_withdrawn_one_leaves_no_files(
    tasks, django_capture_on_commit_callbacks
):
    segments = [refer(tasks.actions, "/clips/7/", Question("doubt", key="clip-7")) for _ in range(2)]
    assert segments[0] == segments[1]
    assert close_items(open_items(tasks.actions).filter(key="clip-7"), "ann") == 1
    item = offer(tasks.people, Capture(frame(), neighbours=[(1, jpeg()), (-1, frame())]), DOUBT)
    pictures.thumbnail(item.sample.file)
    assert (len(files()), item.sample.neighbours_s) == (4, [-1, 1])
    with django_capture_on_commit_callbacks(execute=True):
        withdraw(open_items(tasks.people))
    assert files() == []


def test_a_model_never_overwrites_a_person_and_proposals_are_not_trained_on(tasks):
    proposed, checked = (store(tasks.people, Capture(frame(), shapes=[person(score=0.3)])) for _ in range(2))
    assert set_labels(checked, Labelled.PERSON, "ann", shapes=[person(300), person(10, negative=True), person(400)])
    assert not set_labels(checked, Labelled.MODEL, "teacher")
    (sample,) = as_dataset(tasks.people).samples
    assert (sample.xyxy.tolist(), sample.negatives.tolist()) == ([[300, 60, 320, 140]], [[10, 60, 50, 140]])
    assert set_labels(proposed, Labelled.MODEL, "teacher")
    assert len(as_dataset(tasks.people).samples) == 2


def test_a_class_keeps_its_id_when_others_come_and_go(tasks):
    assert add_class(tasks.gestures, " Thumbs  up ", None).id == 2
    assert add_class(tasks.gestures, "thumbs_up", None).id == 2
    tasks.gesture_names[:] = ["wave", "stop"]
    store(tasks.gestures, Capture(frame(), shapes=[Shape(label="stop", box=(1, 1, 9, 9))], labelled=Labelled.MODEL))
    assert [(one.id, one.name, one.offered) for one in classes_of(tasks.gestures)] == [
        (0, "ok", False),
        (1, "stop", True),
        (2, "Thumbs up", True),
        (3, "wave", True),
    ]
    assert as_dataset(tasks.gestures).samples[0].class_ids.tolist() == [1]
    with pytest.raises(InputError, match="no class “coat”"):
        add_class(tasks.people, "coat", None)


def test_pictures_of_people_go_when_their_time_is_up_and_steel_stays(tasks, workshop):
    offer(tasks.people, Capture(frame()), DOUBT)
    checked = store(tasks.people, Capture(frame(), labelled=Labelled.PERSON))
    steel = store(tasks.defects, Capture(frame()))
    look = reopen(checked)
    assert look not in waiting(Item.objects.all())
    for days, left in ((29, 3), (31, 2), (399, 2), (401, 1)):
        keeping.expire(workshop, timezone.now() + timedelta(days=days))
        assert Sample.objects.count() == left
        assert not Item.objects.filter(pk=look.pk).exists()
    assert Sample.objects.get() == steel


def test_when_room_runs_out_a_models_labels_go_first_and_a_persons_never(tasks, workshop):
    Keeping.objects.create(workshop=workshop, most_gb=1)
    order = [(Labelled.PERSON, False), (Labelled.MODEL, True), (Labelled.MODEL, False), (Labelled.MODEL, False)]
    checked, hourly, _, newer = (store(tasks.people, Capture(frame(), labelled=by, pinned=pin)) for by, pin in order)
    Sample.objects.update(size_bytes=keeping.GB // 3)
    keeping.make_room(workshop)
    assert list(Sample.objects.all()) == [checked, hourly, newer]
    Sample.objects.update(size_bytes=keeping.GB + 1)
    keeping.make_room(workshop)
    assert list(Sample.objects.all()) == [checked]
    with pytest.raises(InputError, match="1 GB"):
        keeping.require_room(workshop, 1)


def test_files_that_lost_their_rows_are_swept_once_they_have_settled(tasks):
    kept, lost, young = (store(tasks.people, Capture(frame())) for _ in range(3))
    Sample.objects.exclude(pk=kept.pk).delete()
    for sample in (kept, lost):
        os.utime(sample.path, (0, 0))
    keeping.sweep_files(timezone.now())
    assert set(files()) == {kept.path, young.path}
