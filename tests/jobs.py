"""Background work, done in the test's own process."""

import pytest

from hitl.training.booking import start_now
from hitl.training.models import Run, State
from hitl.training.trainers import trainers
from tests import toys
from twin.jobs.claims import claim, perform
from twin.jobs.models import Queue
from twin.registry.kinds import kinds
from twin.registry.models import Slot
from twin.registry.versions import deploy, register


@pytest.fixture
def work(db):
    """``work()`` runs the jobs that are due until none is left; ``work(booked=True)`` the booked training runs too."""

    def work(booked=False):
        for run in Run.objects.filter(state=State.BOOKED) if booked else ():
            start_now(run, None)
        while job := claim(Queue.INFER, "test") or claim(Queue.TRAIN, "test"):
            perform(job)

    return work


@pytest.fixture
def toy_slot(workshop, monkeypatch):
    """The slot of ``tests.toys``."""
    monkeypatch.setitem(kinds, toys.TASK, toys.KIND)
    monkeypatch.setitem(trainers, toys.TASK, toys.TRAINER)
    return Slot(workshop, toys.TASK, "bench")


@pytest.fixture
def toy_version(toy_slot, tmp_path):
    """``toy_version(0.8, live=True)`` adds a version with that skill."""

    def add(skill, live=False, **report):
        version = register(toy_slot, toys.write_model(tmp_path / f"skill-{skill}", skill, **report), None)
        if live:
            deploy(version, None)
        return version

    return add
