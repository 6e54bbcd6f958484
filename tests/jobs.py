"""Background work, done in the test's own process."""

import pytest

from hitl.training.booking import start_now
from hitl.training.models import Run, State
from twin.jobs.claims import claim, perform
from twin.jobs.models import Queue


@pytest.fixture
def work(db):
    """``work()`` runs the jobs that are due until none is left; ``work(booked=True)`` the booked training runs too."""

    def work(booked=False):
        for run in Run.objects.filter(state=State.BOOKED) if booked else ():
            start_now(run, None)
        while job := claim(Queue.INFER, "test") or claim(Queue.TRAIN, "test"):
            perform(job)

    return work
