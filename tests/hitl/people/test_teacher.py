"""Commissioning and spot checks. The teacher's jobs are done with boxes that the test gives."""

from datetime import UTC, datetime, time, timedelta
from functools import partial

import numpy as np
import pytest
from django.utils import timezone

from hitl.people import auditing, commissioning, teacher
from hitl.people.agreement import agreements
from hitl.people.labelling import charge
from hitl.people.models import Tuning
from hitl.people.scoring import months, score_month
from hitl.review.queue import open_items
from hitl.review.samples import samples_of
from hitl.training.booking import open_run
from tests.scenes import WEST, floor
from twin.accounts.models import AuditEntry
from twin.jobs.models import Job
from twin.plan.shifts import Shift
from vision.detection.detector import SHIPPED_PEOPLE_MODEL

API = "/api/v1/workshops/floor"
ALWAYS = Shift(slug="all", name="All", start=time(0), end=time(0), weekdays=tuple(range(7)))
MISSED = [(300, 200, 318, 250), (200, 150, 216, 196)]


def detected(sample):
    return [box[:4] for box in sample.data["boxes"]]


def strollers(film, count=2):
    def place(n, now):
        return 6 + (2 + n) * np.cos((now - film.began) / 3 + 2 * n), 4 + 2.5 * np.sin((now - film.began) / 4 + 2 * n)

    return [partial(place, n) for n in range(count)]


@pytest.fixture
def plan():
    return floor(WEST, shifts=(ALWAYS,))


@pytest.fixture
def film(film, monkeypatch):
    for name, value in {"APART_S": 1, "MOST_FRAMES": 12, "LEAST_FRAMES": 8, "BATCH": 4, "MOST_EMPTY": 2}.items():
        monkeypatch.setattr(commissioning, name, value)
    for name, value in {"APART_S": 1, "WARM_UP_S": 0}.items():
        monkeypatch.setattr(auditing, name, value)
    film.fps, film.coats = 0.5, []
    return film


def tune(film, **values):
    off = {"fit_automatically": False, "audit_percent": 0, "hourly_samples": False}
    Tuning.objects.update_or_create(workshop=film.workshop, defaults=off | values)


def test_a_new_camera_is_labelled_by_the_teacher_and_booked_with_no_ones_help(film, slot, teach):
    tune(film, fit_automatically=True)
    for _ in range(4):
        film.run(12, strollers(film))
        teach(detected)
    frames = samples_of(slot).filter(reason="commissioning")
    assert set(frames.values_list("labelled", "labelled_by")) == {("model", "facebook/detr-resnet-50")}
    assert frames.count() == 12
    assert not open_run(slot).at_once


def test_an_empty_night_is_neither_kept_nor_trained_on(film, slot, teach):
    tune(film, fit_automatically=True)
    film.run(20)
    assert samples_of(slot).count() == 1
    for _ in range(3):
        film.run(12, strollers(film))
        teach(lambda sample: [])
    film.run(4)
    assert samples_of(slot).filter(labelled="model").count() == 2
    assert open_run(slot) is None


def test_fit_now_trains_at_once_or_says_that_too_few_people_were_in_view(film, slot, teach, api_as, client_as):
    tune(film)
    assert api_as("safety").post(f"{API}/cameras/west/fit/").status_code == 202
    film.run(6)
    teach(detected)
    film.now = timezone.now().timestamp() + 130
    film.run(4)
    assert "Too few people were in view" in client_as("viewer").get("/workshops/floor/detector/").text
    assert open_run(slot) is None

    film.workshop.commissions.update(hurry_until=datetime.fromtimestamp(film.now + 120, UTC))
    for _ in range(3):
        film.run(14, strollers(film))
        teach(detected)
    assert open_run(slot).at_once


def test_a_camera_that_misses_people_raises_an_alarm_until_it_finds_them(film, slot, teach, api_as):
    tune(film, audit_percent=100)
    film.run(20, strollers(film, 1))
    assert teach(lambda sample: detected(sample) + MISSED) == 8
    assert "whom the teacher found" in film.run(2)[-1].snapshot["alarms"][0]["detail"]["en"]
    (camera,) = api_as("viewer").get(f"{API}/detector/").json()["cameras"]
    assert camera["agreement"]["misses_people"]
    assert not camera["fitted"]
    item = open_items(slot).get(reason="teacher")
    assert [shape.box for shape in item.sample.shapes if shape.focus] == MISSED

    for _ in range(2):
        film.now += 60
        film.run(22, strollers(film, 3))
        teach(detected)
    assert agreements(film.workshop)["west"].sound
    assert not film.workshop.alarms.filter(kind="misses_people", closed=None).exists()
    assert samples_of(slot).filter(reason="spot_check").count() <= 3


def test_spot_checks_wait_until_the_last_ones_are_paid_for(film, teach):
    tune(film, audit_percent=2)
    charge(film.workshop, cpu_s=10)
    assert Tuning.of(film.workshop).audit_after - timezone.now() == pytest.approx(
        timedelta(seconds=500), abs=timedelta(seconds=60)
    )
    film.run(20, strollers(film))
    assert teach(detected) == 0
    film.now += 600
    film.run(20, strollers(film))
    assert teach(detected) == 8


def test_spot_checks_wait_for_a_lull_in_the_cameras_work_but_not_for_ever(film, teach, monkeypatch):
    monkeypatch.setattr(teacher, "cameras_are_busy", lambda: True)
    tune(film, audit_percent=2)
    film.run(20, strollers(film))
    assert teach(detected) == 0
    film.now += 3600
    film.run(4, strollers(film))
    assert teach(detected) == 8


def test_one_frame_an_hour_is_kept_for_its_month_and_never_for_training(film, slot, teach):
    tune(film, hourly_samples=True)
    film.now = film.began = datetime(2027, 3, 31, 22, 30, tzinfo=film.workshop.tzinfo).timestamp()
    for _ in range(3):
        film.run(4, strollers(film))
        film.restart()
        film.run(4, strollers(film))
        film.now += 3600
    assert [sample.held_out for sample in samples_of(slot)] == [True] * 3
    assert months(slot) == []
    tune(film, audit_percent=3)
    film.run(4, pictures=False)
    teach(detected)
    assert [(each.month.month, each.pictures) for each in months(slot)] == [(3, 2), (4, 1)]
    march = score_month(slot, months(slot)[0].month, SHIPPED_PEOPLE_MODEL)
    assert march["people"] == sum(len(sample.shapes) for sample in samples_of(slot)[:2])
    assert march["ap50"] > 0


@pytest.mark.parametrize("plan", [floor(WEST, shifts=(ALWAYS,), simulated=True)])
def test_a_simulated_workshop_does_not_fetch_the_teacher_unasked(film):
    film.run(30, strollers(film))
    assert not Job.objects.exists()


def test_with_no_teacher_the_page_says_so_and_it_is_not_asked_for_again_and_again(film, client_as, settings):
    teacher.note_trial(works=False)
    film.run(30, strollers(film))
    assert not Job.objects.exists()
    client = client_as("safety")
    assert (
        f"download_models FOLDER {settings.TWIN_TEACHER}" in client.get("/workshops/floor/detector/cameras/west/").text
    )
    client.post("/workshops/floor/detector/")
    assert Job.objects.get().function == teacher.FETCH
    settings.TWIN_TEACHER = ""
    assert "switched off" in client.post("/workshops/floor/detector/", {"fit": ""}, follow=True).text


def test_settings_are_checked_and_audited(workshop, api_as, client_as):
    url = f"{API}/detector/settings/"
    assert api_as("safety").patch(url, {"suspect_percent": 0}).status_code == 400
    assert api_as("safety").patch(url, {"suspect_px": 6}).json()["suspect_px"] == 6
    form = {"audit_percent": "0,5", "suspect_frames": 30, "suspect_px": 6, "suspect_percent": 60}
    client_as("safety").post("/workshops/floor/detector/settings/", form)
    assert Tuning.of(workshop).audit_percent == 0.5
    assert AuditEntry.objects.filter(action="Detector settings changed").count() == 2
