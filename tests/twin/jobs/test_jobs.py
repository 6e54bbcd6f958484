from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from twin.jobs import claims, sending
from twin.jobs.models import Job, Queue
from twin.jobs.sending import every, install_periodic, is_pending, send

NOTE = f"{__name__}.note"


def note(word="tick"):
    if word == "fail":
        raise ValueError(word)
    note.words.append(word)


@pytest.fixture(autouse=True)
def words(db):
    note.words = []
    return note.words


def test_jobs_run_in_turn_with_urgent_ones_first_and_waiting_ones_not_doubled(work, words):
    for word in ("a", "b", "a"):
        send(NOTE, Queue.INFER, {"word": word})
    send(NOTE, Queue.INFER, {"word": "later"}, at=timezone.now() + timedelta(hours=1))
    send(NOTE, Queue.INFER, {"word": "urgent"}, urgent=True)
    work()
    assert words == ["urgent", "a", "b"]
    assert is_pending(NOTE, {"word": "later"}) and not is_pending(NOTE, {"word": "a"})


def test_a_job_sent_while_its_like_runs_is_run_again(work, words):
    send(NOTE, Queue.INFER)
    running = claims.claim(Queue.INFER, "one")
    assert claims.claim(Queue.INFER, "two") is None
    send(NOTE, Queue.INFER)
    claims.perform(running)
    work()
    assert words == ["tick", "tick"]


def test_a_job_goes_with_the_transaction_that_sent_it(work, words):
    with transaction.atomic():
        send(NOTE, Queue.INFER)
        transaction.set_rollback(True)
    work()
    assert words == []


def test_a_failing_job_is_tried_three_times_with_pauses(work):
    send(NOTE, Queue.INFER, {"word": "fail"})
    for _ in range(3):
        with pytest.raises(ValueError, match="fail"):
            work()
        work()
        Job.objects.update(due=timezone.now())
    assert not Job.objects.exists()


def test_the_sweeper_frees_a_job_only_once_its_claim_has_lapsed(work, words):
    send(NOTE, Queue.TRAIN)
    claims.claim(Queue.TRAIN, "dead")
    claims.sweep(Queue.TRAIN)
    work()
    assert words == []
    Job.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    claims.sweep(Queue.TRAIN)
    work()
    assert words == ["tick"]


def test_stopping_the_server_costs_a_job_no_attempt(work, words):
    send(NOTE, Queue.TRAIN)
    for _ in range(5):
        claims.claim(Queue.TRAIN, "stopped")
        claims.release("stopped", blameless=True)
    work()
    assert words == ["tick"]


def test_a_periodic_job_comes_again_and_keeps_its_time_through_a_restart(work, words, monkeypatch):
    monkeypatch.setattr(sending, "_periodic", {})
    every(3600, NOTE, Queue.INFER)
    install_periodic()
    work()
    assert words == []
    Job.objects.update(due=timezone.now())
    install_periodic()
    work()
    assert words == ["tick"]
    assert Job.objects.get().due > timezone.now() + timedelta(minutes=59)
