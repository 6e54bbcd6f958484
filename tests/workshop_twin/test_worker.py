"""Celery's worker and beat as real processes, on the tests' database."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone
from sqlalchemy import event
from sqlalchemy.orm import Session

from hitl.training import booking
from hitl.training.models import Run
from tests import toys
from tests.servers import alive
from tests.waiting import wait_for
from twin.jobs.models import Job, Queue
from twin.jobs.sending import send
from twin.registry.store import folder_of
from twin.registry.versions import live_version, versions_of
from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.model_files import checksum
from workshop_twin.management.commands.worker import declare

ROOT = Path(__file__).parents[2]


class Processes:
    def __init__(self, log):
        name, shared = connection.settings_dict["NAME"], urlsplit(os.environ.get("DATABASE_URL", ""))
        database = f"sqlite:///{name}" if connection.vendor == "sqlite" else shared._replace(path=f"/{name}").geturl()
        self.environment = {**os.environ, "DATABASE_URL": database, "TWIN_WORK_NICE": "1"}  # more would starve it
        self.log, self.started = log, []

    def start(self, *arguments):
        with self.log.open("ab") as log:
            line = [sys.executable, "-m", "workshop_twin", *arguments]
            self.started.append(psutil.Popen(line, cwd=ROOT, env=self.environment, stdout=log, stderr=log))
        return self.started[-1]

    def call(self, queue):
        """The message that the web process sends on a commit, and beat every few seconds."""
        code = f"from twin.jobs.broker import call_worker; call_worker('{queue}')"
        environment = self.environment | {"DJANGO_SETTINGS_MODULE": "workshop_twin.worker_settings"}
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)


@pytest.fixture
def processes(transactional_db, tmp_path):
    yield (processes := Processes(tmp_path / "workers.log"))
    for process in processes.started:
        if process.poll() is None:
            process.kill()
        process.wait()
    (settings.TWIN_HOME / "broker.sqlite3").unlink(missing_ok=True)
    print(processes.log.read_text())


def test_kill_9_in_training_and_in_the_swap_leaves_a_working_detector_and_the_run_carries_on(
    processes, toy_slot, toy_version, tmp_path, monkeypatch
):
    def live_skill():
        live = live_version(toy_slot)
        folder = folder_of(live)
        assert checksum(folder) == live.checksum
        assert len(Detector(folder).detect(np.zeros((240, 320, 3), np.uint8), min_score=0))
        return toys.skill_of(folder)

    toy_version(0.8, live=True, like=SHIPPED_PEOPLE_MODEL)
    gate, kill_in_swap = tmp_path / "gate", tmp_path / "kill-in-swap"
    gate.write_text("11")
    processes.environment["KILL_IN_SWAP"] = str(kill_in_swap)
    monkeypatch.setattr(booking, "CONDUCT", "tests.toys.conduct_in_a_worker")
    run = booking.book(toy_slot, None, now=True, options={"gate": gate, "like": SHIPPED_PEOPLE_MODEL})
    worker = processes.start("worker", "train")
    processes.call("train")
    wait_for(lambda: Run.objects.get().step == 11, "the training to be under way")
    [child] = worker.children()
    assert child.nice() >= 1
    assert not any("cv2" in region.path or "torch" in region.path for region in worker.memory_maps())

    worker.kill()
    wait_for(lambda: not alive(child), "the job's process to end with its worker")
    assert live_skill() == 0.8

    Job.objects.update(held_until=timezone.now())  # spares the wait for the claim to lapse
    gate.write_text("100")
    kill_in_swap.touch()
    worker = processes.start("worker", "train")
    processes.call("train")
    wait_for(lambda: not kill_in_swap.exists() and not Job.objects.get().holder, "the kill in the swap")
    assert (live_skill(), versions_of(toy_slot).count()) == (0.8, 1)

    processes.call("train")
    wait_for(lambda: not Job.objects.exists() and not worker.children(), "the run and its process to end")
    run.refresh_from_db()
    assert (run.state, run.resumed, run.version.settings["first_step"]) == ("done", 2, 10)
    assert (live_skill(), versions_of(toy_slot).count(), run.folder.exists()) == (0.9, 2, False)
    with closing(sqlite3.connect(settings.TWIN_HOME / "broker.sqlite3")) as broker:
        assert broker.execute("SELECT count(*) FROM kombu_message").fetchone() == (0,)


def test_over_redis_beat_finds_a_job_whose_message_was_lost_and_a_stop_frees_it_at_once(processes, redis):
    processes.environment["REDIS_URL"] = redis.url
    send("signal.pause", Queue.INFER)
    worker = processes.start("worker", "infer")
    processes.start("beat")
    wait_for(lambda: Job.objects.get().holder, "the job to begin")
    [child] = worker.children()
    worker.terminate()
    assert worker.wait(60) == 0 and not alive(child)
    assert Job.objects.values_list("holder", "attempts").get() == ("", 0)
    assert not any(noise in processes.log.read_text() for noise in ("Traceback", "shutdown"))


@pytest.mark.filterwarnings("ignore:The ``noload``")
def test_a_worker_that_loses_the_race_to_make_its_queue_starts_all_the_same(tmp_path):
    def query(sql):
        with closing(sqlite3.connect(tmp_path / "broker")) as broker, broker:
            return broker.execute(sql).fetchall()

    event.listen(Session, "before_flush", lambda *_: query("INSERT INTO kombu_queue VALUES (7, 'train')"), once=True)
    declare(f"sqla+sqlite:///{tmp_path / 'broker'}", "train")
    assert query("SELECT * FROM kombu_queue") == [(7, "train")]
