import io
import threading
from dataclasses import replace
from datetime import timedelta

import PIL.Image
import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from hitl.review.answers import Answer
from hitl.review.kinds import kind_of, register_review
from hitl.review.models import Item, Labelled, Sample
from hitl.review.queue import Question, offer, refer
from hitl.review.reviewing import Conflict, submit
from hitl.review.samples import Capture, set_labels
from tests.callers import user_in
from tests.reviews import frame, jpeg, person
from twin.accounts.callers import DISPLAY_COOKIE
from twin.accounts.tokens import create_display_token

API = "/api/v1/workshops/hall/"
ITEMS = f"{API}review-items/"
BOX = {"box": [10, 20, 50, 120]}


def queued(slot, seed=0, **question):
    capture = Capture(frame(seed), "ceiling", shapes=[person(ref="track-7")], neighbours=[(-1, jpeg())])
    return offer(slot, capture, Question("doubt", merge=False, **question))


def upload(client, data, name="a.jpg", **fields):
    fields = {"task": "people", "picture": SimpleUploadedFile(name, data), **fields}
    return client.post(f"{API}samples/", fields, format="multipart")


def test_a_script_adds_a_frame_labels_it_and_corrects_it(tasks, api_as):
    script = api_as("safety")
    item = upload(script, jpeg(), camera="ceiling", taken="2027-05-02T20:00Z").json()["item"]
    assert [each["id"] for each in script.get(ITEMS, {"task": "people"}).json()["results"]] == [item["id"]]
    assert script.post(f"{ITEMS}{item['id']}/submit/", {"revision": 0, "shapes": [BOX]}).status_code == 200
    (sample,) = script.get(f"{API}samples/", {"labelled": "person", "shows": "person"}).json()["results"]
    assert (sample["shapes"][0]["box"], sample["taken"]) == (BOX["box"], "2027-05-02T20:00:00Z")
    for day, count in (("2027-05-02", 0), ("2027-05-03", 1)):  # in Shanghai
        assert script.get(f"{API}samples/", {"first_day": day, "last_day": day}).json()["count"] == count
    assert script.get(sample["picture"]).content == jpeg()

    again = upload(script, jpeg()).json()
    assert (again["result"], again["item"]["sample"]["id"]) == ("unchanged", sample["id"])
    answer = {"revision": 1, "shapes": [sample["shapes"][0] | {"negative": True}]}
    assert script.post(f"{ITEMS}{again['item']['id']}/submit/", answer).status_code == 200
    told = tasks.submissions[1]
    assert (told.shapes_before[0].negative, told.sample.shapes[0].negative) == (False, True)
    assert script.delete(f"{API}samples/{sample['id']}/").status_code == 204
    assert (Sample.objects.count(), tasks.changes) == (0, [tasks.people])


def test_two_reviewers_get_different_items_and_a_lapsed_claim_costs_neither_their_draft(tasks, api_as):
    ann, bo = api_as("safety"), api_as("safety")
    first, second = queued(tasks.people, usefulness=0.9), queued(tasks.people)
    turn = ann.post(f"{ITEMS}next/").json()
    assert (turn["item"]["id"], turn["following"]["id"]) == (first.pk, second.pk)
    assert bo.post(f"{ITEMS}next/", {"prefer": first.pk}).json()["item"]["id"] == second.pk
    url, answer = f"{ITEMS}{first.pk}/", {"revision": 0, "shapes": [BOX]}
    assert ann.put(f"{url}draft/", answer).status_code == 204
    assert bo.post(f"{url}claim/").json()["item"]["mine"] is False
    for refused in (bo.post(f"{url}submit/", answer), bo.put(f"{url}draft/", answer), bo.delete(url)):
        assert (refused.status_code, "is working on this one" in refused.text) == (409, True)

    Item.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert bo.put(f"{url}draft/", {"revision": 0}).status_code == 204
    assert [len(each.get(url).json()["draft"]["shapes"]) for each in (ann, bo)] == [1, 0]
    assert bo.post(f"{url}submit/", {"revision": 0}).status_code == 200
    assert "already answered" in ann.post(f"{url}submit/", answer).json()["detail"]
    assert (Sample.objects.get(items=first).shapes, len(tasks.submissions)) == ([], 1)


def test_of_two_answers_at_the_same_moment_exactly_one_is_taken(transactional_db, tasks):
    item, together, outcomes = queued(tasks.people), threading.Barrier(2), []

    def answer(reviewer):
        together.wait()
        try:
            outcomes.append(submit(item, reviewer, Answer(revision=0)))
        except Conflict:
            outcomes.append("refused")
        finally:
            connection.close()

    threads = [threading.Thread(target=answer, args=[user_in(role)]) for role in ("safety", "admin")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (sorted(outcomes), len(tasks.submissions)) == (["", "refused"], 1)
    assert list(item.sample.path.parent.glob("*.near")) == []


def test_an_answer_to_labels_that_have_since_changed_is_refused(tasks, api_as):
    item = queued(tasks.people)
    set_labels(item.sample, Labelled.IMPORTED, "bo")
    assert api_as("safety").post(f"{ITEMS}{item.pk}/submit/", {"revision": 0}).status_code == 409


def test_a_skipped_item_goes_to_others_and_comes_back_when_asked(tasks, api_as):
    ann, item = api_as("safety"), queued(tasks.people)
    refer(tasks.actions, "/clips/7/", Question("doubt"))
    ann.post(f"{ITEMS}next/")
    ann.post(f"{ITEMS}{item.pk}/skip/")
    assert ann.post(f"{ITEMS}next/").json() == {"item": None, "following": None, "waiting": 2, "skipped": 1}
    assert Item.objects.get(pk=item.pk).holder() == ""
    ann.delete(f"{ITEMS}skips/")
    assert ann.post(f"{ITEMS}next/").json()["item"]["id"] == item.pk


def test_a_refusal_by_the_task_undoes_the_whole_answer(tasks, api_as):
    def refuse(submission):
        raise PermissionDenied("Only the safety role may confirm this.")

    register_review(replace(kind_of("people"), on_submit=refuse))
    item = queued(tasks.people)
    response = api_as("safety").post(f"{ITEMS}{item.pk}/submit/", {"revision": 0})
    assert (response.status_code, response.json()["detail"]) == (403, "Only the safety role may confirm this.")
    item = Item.objects.get()
    assert (item.closed, item.sample.shapes, item.sample.neighbours_s) == (None, [person(ref="track-7")], [-1])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({}, "class for the whole picture"),
        ({"label": "rust"}, "no class “rust”"),
        ({"label": "scratches", "shapes": [BOX]}, "every box a class"),
        ({"label": "good", "shapes": [BOX | {"label": "scratches"}]}, "can have no boxes"),
        ({"label": "scratches", "shapes": [{"box": [100, 50, 40, 80]}]}, "Box 1 covers nothing"),
        ({"label": "scratches", "shapes": [{"box": [1, 2, "NaN", 4]}]}, "shapes.0.box.2"),
        ({"label": "scratches", "shapes": [{"polygon": [[1, 2], "x"]}]}, "shapes.0.polygon"),
        ({"label": "scratches", "boxes": []}, "boxes: unknown key"),
        ({"label": "scratches", "choices": {"route": "sell"}}, "rework, scrap"),
    ],
)
def test_a_senseless_answer_is_refused_with_its_cause(tasks, api_as, answer, cause):
    item = queued(tasks.defects)
    response = api_as("quality").post(f"{ITEMS}{item.pk}/submit/", {"revision": 0, **answer})
    assert (response.status_code, tasks.submissions) == (400, [])
    assert cause in response.json()["detail"]


def test_only_a_tasks_reviewers_see_its_items_and_pictures(tasks, workshop, api_as, client_as):
    item, wall = queued(tasks.people), Client()
    wall.cookies[DISPLAY_COOKIE] = create_display_token("wall", workshop, None)[1]
    urls = [f"{API}samples/{item.sample_id}/{end}" for end in ("", "picture/", "thumbnail/", "neighbours/0/")]
    for url in [*urls, f"{ITEMS}{item.pk}/", f"/workshops/hall/review/{item.pk}/"]:
        assert client_as("safety").get(url).status_code == 200
        assert {client.get(url).status_code for client in (client_as("quality"), wall)} <= {302, 401, 403}
    quality = api_as("quality")
    assert [quality.get(url).json()["count"] for url in (ITEMS, f"{API}samples/")] == [0, 0]
    assert quality.get(f"{API}samples/export/", {"task": "people"}).status_code == 403
    assert upload(quality, jpeg()).status_code == 403
    part = queued(tasks.defects, essential=True)
    assert quality.delete(f"{ITEMS}{part.pk}/").status_code == 400


def test_a_phones_photo_is_stored_upright_and_a_damaged_file_is_named(tasks, api_as):
    exif, photo, script = PIL.Image.Exif(), io.BytesIO(), api_as("safety")
    exif[0x0112] = 6
    PIL.Image.fromarray(frame()).save(photo, "JPEG", exif=exif)
    sample = upload(script, photo.getvalue(), "照片.JPG").json()["item"]["sample"]
    assert (sample["width"], sample["height"], sample["name"]) == (200, 320, "照片.JPG")
    assert PIL.Image.open(Sample.objects.get().path).size == (200, 320)
    assert upload(script, jpeg()[:-900], "cut.jpg").json()["detail"].startswith("cut.jpg: not a JPEG")


@pytest.mark.parametrize("url", ["/workshops/hall/review/", "/workshops/hall/samples/", ITEMS, f"{API}samples/"])
def test_lists_take_no_more_queries_for_more_rows(tasks, client_as, url):
    client, counts = client_as("admin"), []
    for more in (1, 0, 6):
        for seed in range(more):
            queued(tasks.people, seed)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[2] == counts[1]


def test_only_safety_changes_how_long_pictures_are_kept_and_the_library_states_it(tasks, client_as):
    url, days = "/workshops/hall/samples/keeping/", {"unlabelled_days": 7, "labelled_days": 90, "most_gb": 2}
    assert client_as("quality").post(url, days).status_code == 403
    assert client_as("safety").post(url, days | {"labelled_days": 0}).context["form"].errors
    library = client_as("safety").post(url, days, follow=True)
    assert "deleted 90 days after they were stored, or after 7 days" in library.text
