from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from hitl.training import schedule
from hitl.training.booking import book, book_trial, cancel
from hitl.training.judging import no_worse
from hitl.training.models import Run, runs_folder
from hitl.training.preferences import set_window
from hitl.training.tasks import progress
from hitl.training.trainers import trainers
from tests import toys
from tests.workshops import hall_document
from twin.jobs import claims
from twin.jobs.models import Queue
from twin.plan.files import parse_plan
from twin.registry.versions import live_version, roll_back, versions_of
from vision.errors import InputError

RUNS = "/api/v1/workshops/hall/training-runs/"


class Killed(BaseException):
    pass


@pytest.fixture
def plan():
    return parse_plan(hall_document(shifts=[{"slug": "day", "name": "Day", "start": "08:00", "end": "18:00"}]))


def on(day, hour, minute=0):
    """March 2027 begins on a Monday."""
    return datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.fixture
def reach(monkeypatch, work):
    """Set the clock, and do what the schedule and a worker would do then."""

    def reach(moment, worker=True):
        monkeypatch.setattr(timezone, "now", lambda: moment)
        schedule.start_due_runs(moment)
        if worker:
            work()

    reach(on(1, 10))
    return reach


def fresh(run):
    return Run.objects.get(pk=run.pk)


def interrupt(monkeypatch, act):
    """Do something in the midst of the next run's training, once."""
    train, acts = toys.train, [act]

    def interrupted(session):
        (session.scratch / "step").write_text("5")
        while acts:
            acts.pop()(session)
        return train(session)

    monkeypatch.setattr(toys, "train", interrupted)


def kill(session):
    raise Killed


def test_a_days_submissions_make_one_run_that_trains_after_the_shift_and_goes_live(toy_slot, toy_version, reach):
    old = toy_version(0.8, live=True)
    run = book(toy_slot, "ann")
    assert book(toy_slot, "bob") == run and run.due == on(1, 18)
    reach(on(1, 17, 59))
    assert fresh(run).state == "booked"
    reach(on(1, 18))
    run = fresh(run)
    assert (run.state, run.stopped_by, run.losses[0], len(run.losses)) == ("done", "time", [1, 2], 20)
    version = live_version(toy_slot)
    assert (version, version.rival, version.accepted) == (run.version, old, True)
    assert (version.scores, version.rival_scores, version.data) == ({"recall": 0.9}, {"recall": 0.8}, {"frames": 30})
    assert not list(runs_folder().iterdir())


def test_an_evenings_submissions_wait_a_little_but_cannot_put_the_run_off(toy_slot, reach):
    for minute in (0, 4, 8):
        reach(on(1, 20, minute))
        run = book(toy_slot, "ann")
    assert (Run.objects.count(), run.due) == (1, on(1, 20, 10))


def test_a_run_ends_forty_minutes_before_the_shift_unless_it_was_asked_for_now(toy_slot, reach):
    run = book(toy_slot, None)
    reach(on(2, 7))
    assert (fresh(run).stopped_by, fresh(run).version.settings["seconds"]) == ("shift", 20 * 60)
    run = book(toy_slot, None, now=True)
    reach(on(2, 7, 50))
    assert (fresh(run).stopped_by, fresh(run).version.settings["seconds"]) == ("time", 60 * 60)


def test_naming_a_window_moves_the_booked_run_and_bounds_it(toy_slot, reach):
    run = book(toy_slot, None)
    set_window(toy_slot.workshop, time(12), time(12, 30), [0], None)
    assert fresh(run).due == on(1, 12)
    reach(on(1, 12, 5))
    assert fresh(run).version.settings["seconds"] == 25 * 60


def test_a_worse_candidate_is_refused_with_the_reason(toy_slot, toy_version, work):
    old = toy_version(0.8, live=True)
    run = book(toy_slot, None, now=True, options={"skill": 0.6})
    work()
    assert live_version(toy_slot) == old
    assert fresh(run).version.reason_text == "Recall fell from 0.800 to 0.600 on the data kept apart."


@pytest.mark.parametrize(
    ("candidate", "accepted", "measure"),
    [
        ({"recall": 0.89, "ap50": 0.9}, True, None),
        ({"recall": 0.88, "ap50": 1.0}, False, "recall"),
        ({"recall": 0.5, "ap50": 0.5}, False, "recall"),
        ({"recall": 1.0, "ap50": 0.8}, False, "ap50"),
        ({"recall": float("nan"), "ap50": 0.9}, False, "recall"),
        ({}, False, None),
    ],
)
def test_measures_are_judged_in_order_and_no_evidence_is_a_refusal(candidate, accepted, measure):
    judgement = no_worse(recall=0.01, ap50=0.02)(candidate, {"recall": 0.9, "ap50": 0.9})
    assert (judgement.accepted, judgement.fields.get("measure")) == (accepted, measure)


def test_a_candidate_is_judged_against_the_version_that_is_live_when_it_is_ready(
    toy_slot, toy_version, work, monkeypatch
):
    best, _ = toy_version(0.95, live=True), toy_version(0.5, live=True)
    interrupt(monkeypatch, lambda session: roll_back(toy_slot, "ann"))
    run = book(toy_slot, None, now=True)
    work()
    assert live_version(toy_slot) == fresh(run).version.rival == best


def test_neither_a_trial_nor_a_run_that_leaves_deploying_to_a_person_changes_what_is_live(toy_slot, toy_version, work):
    old, imported = toy_version(0.8, live=True), toy_version(0.85)
    runs = [book_trial(imported, None), book(toy_slot, None, now=True, deploy=False)]
    work()
    assert [(fresh(run).version.name, fresh(run).version.accepted) for run in runs] == [("v2", True), ("v3", True)]
    assert live_version(toy_slot) == old


def test_a_cancelled_run_leaves_no_version_and_no_files(toy_slot, work, monkeypatch):
    interrupt(monkeypatch, lambda session: cancel(fresh(session.run), "ann"))
    run = book(toy_slot, None, now=True)
    work()
    assert fresh(run).state == "cancelled" and not versions_of(toy_slot) and not run.folder.exists()


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (InputError("%(file)s: it has a password", file="a.zip"), "a.zip: it has a password"),
        (OSError(28, "No space left on device"), "No space left on device"),
        (ZeroDivisionError(), "ZeroDivisionError"),
    ],
)
def test_a_failed_run_says_why_and_leaves_the_live_model(toy_slot, toy_version, work, monkeypatch, error, told):
    def fail(session):
        raise error

    old = toy_version(0.8, live=True)
    interrupt(monkeypatch, fail)
    run = book(toy_slot, None, now=True)
    work()
    assert fresh(run).state == "failed" and told in fresh(run).error_text
    assert live_version(toy_slot) == old and not run.folder.exists()


def test_a_run_that_was_down_until_the_shift_resumes_the_next_night(toy_slot, reach, monkeypatch):
    interrupt(monkeypatch, kill)
    run = book(toy_slot, None)
    with pytest.raises(Killed):
        reach(on(2, 6))
    claims.release("test")
    reach(on(2, 9))
    schedule.clear_leftovers(on(2, 9))
    assert (fresh(run).state, fresh(run).due) == ("booked", on(2, 18))
    reach(on(2, 18))
    assert (fresh(run).state, fresh(run).resumed, fresh(run).version.settings["first_step"]) == ("done", 1, 5)


def test_a_run_that_keeps_dying_fails_and_its_files_are_cleared(toy_slot, monkeypatch):
    monkeypatch.setattr(toys, "train", kill)
    run = book(toy_slot, None, now=True)
    while job := claims.claim(Queue.TRAIN, "doomed"):
        schedule.fail_abandoned_runs()
        with pytest.raises(Killed):
            claims.perform(job)
        claims.release("doomed")
    schedule.fail_abandoned_runs()
    assert "three times" in fresh(run).error_text and run.folder.exists()
    schedule.clear_leftovers(timezone.now() + timedelta(hours=1))
    assert not run.folder.exists()


def test_a_long_runs_chart_stays_small_and_spans_the_run(toy_slot, work, monkeypatch):
    monkeypatch.setattr(progress, "MOST_POINTS", 40)
    run = book(toy_slot, None, now=True, options={"steps": 1000})
    work()
    steps = [step for step, _ in fresh(run).losses]
    assert 20 <= len(steps) <= 40 and steps == sorted(steps) and steps[0] == 1 and steps[-1] > 940


def test_runs_by_the_api_follow_the_tasks_role_rules_and_obstacle(toy_slot, api_as, work, monkeypatch):
    safety, slot, seen = api_as("safety"), {"task": "tools", "subject": "bench"}, []
    assert api_as("quality").post(RUNS, slot).status_code == 403
    assert "no model for “tools/lathe”" in safety.post(RUNS, slot | {"subject": "lathe"}).json()["detail"]
    assert safety.post(RUNS, slot | {"minutes": 0}).status_code == 400
    rules = {"minutes": 5, "loss_below": 0.25, "oscillation": False}
    assert safety.put("/api/v1/workshops/hall/training-rules/tools/", rules).status_code == 200
    url = f"{RUNS}{safety.post(RUNS, slot).json()['id']}/"
    safety.post(f"{url}start/")
    interrupt(monkeypatch, lambda session: seen.append(session.budget))
    work()
    assert [(each.seconds, each.rules.loss_below, each.rules.oscillation) for each in seen] == [(300, 0.25, False)]
    assert api_as("viewer").get(url).json()["version"]["live"]
    assert "already ended" in safety.post(f"{url}cancel/").json()["detail"]
    monkeypatch.setitem(trainers, toys.TASK, replace(toys.TRAINER, obstacle=lambda slot: "Draw a mask first."))
    assert "Draw a mask first." in safety.post(RUNS, slot).json()["detail"]


def test_the_window_is_set_and_cleared_by_the_api(workshop, api_as):
    safety, url = api_as("safety"), "/api/v1/workshops/hall/training-schedule/"
    assert "at least 20 minutes" in safety.put(url, {"start": "23:55", "end": "00:05"}).json()["detail"]
    assert safety.put(url, {"start": "23:00", "end": "01:00"}).json()["next_period"]["basis"] == "window"
    assert safety.delete(url).json()["next_period"]["basis"] == "shifts"
