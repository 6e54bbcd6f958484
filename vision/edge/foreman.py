"""Following the server's orders: which detector counts people, and which jobs run."""

import logging
import shutil
import threading
import time
from collections import ChainMap
from collections.abc import Callable, Mapping
from pathlib import Path

from vision import model_files
from vision.detection.detector import Detector
from vision.edge.client import Assignment, Client
from vision.edge.jobs import REPEAT_FAILURES_S, Job, ModelFailure, Orders
from vision.edge.work import Pipeline, Seen, Work, noting, start
from vision.errors import InputError

log = logging.getLogger("twin.edge")

STOP_WITHIN_S = 5.0


class Foreman:
    """What runs is replaced only once its successor's files are here and checked, so a swap leaves no gap."""

    def __init__(
        self, client: Client, models: Path, jobs: Path, detector: Detector, pipelines: Mapping[str, Pipeline]
    ) -> None:
        self._client = client
        self._models, self._jobs = models, jobs
        self._own_detector = detector
        self._pipelines = pipelines
        self._detectors: dict[str, tuple[str, Detector]] = {}  # by workshop, with its checksum
        self._running: dict[str, tuple[Work, threading.Thread]] = {}
        self._whole: set[str] = set()  # the checksums that this process has checked
        self._failures: dict[str, InputError] = {}  # by checksum
        self._told: list[ModelFailure] | None = None
        self._told_at = 0.0

    def detector(self, workshop: str) -> Detector:
        return self._detectors.get(workshop, ("", self._own_detector))[1]

    def show(self, camera: Assignment, seen: Seen) -> None:
        for work, _ in list(self._running.values()):
            if (work.job.workshop, work.job.camera) == (camera.workshop, camera.slug):
                work.frames.offer(seen)

    def follow(self, orders: Orders, warn: Callable[[InputError], None]) -> None:
        self._failures = {}
        for workshop in self._detectors.keys() - orders.people_models.keys():
            del self._detectors[workshop]
        self.stop({str(job) for job in orders.jobs})
        for workshop, checksum in orders.people_models.items():
            try:
                if self._detectors.get(workshop, ("",))[0] != checksum:
                    with noting(checksum, self._failures):
                        self._detectors[workshop] = checksum, Detector(self._fetch(checksum))
                    log.info("Counting people in %s with model %s.", workshop, checksum[:12])
            except InputError as error:
                warn(error)
        for job in orders.jobs:
            try:
                self._run(job)
            except InputError as error:
                warn(error)
        self._forget_models(orders)
        self._tell_failures(warn)

    def stop(self, but: set[str]) -> None:
        ending = [self._running.pop(name) for name in self._running.keys() - but]
        for work, _ in ending:
            work.stop.set()
        for _, thread in ending:
            thread.join(STOP_WITHIN_S)

    def _run(self, job: Job) -> None:
        if str(job) in self._running and self._running[str(job)][0].job == job:
            return
        if job.purpose not in self._pipelines:
            raise InputError("This edge cannot do “%(purpose)s”. Upgrade it.", purpose=job.purpose)
        models = {}
        for role, checksum in job.models.items():
            with noting(checksum, self._failures):
                models[role] = self._fetch(checksum)
        self.stop(self._running.keys() - {str(job)})
        work = Work(job, self._client, self._jobs / str(job), models)
        self._running[str(job)] = work, start(self._pipelines[job.purpose], work)

    def _fetch(self, checksum: str) -> Path:
        """A folder from before this process is checked first: a power cut may have cut its files short."""
        folder = self._models / checksum
        try:
            if not folder.is_dir() or (checksum not in self._whole and model_files.checksum(folder) != checksum):
                shutil.rmtree(folder, ignore_errors=True)
                folder.parent.mkdir(parents=True, exist_ok=True)
                model_files.unpack(self._client.model(checksum), folder, checksum)
        except OSError as error:
            raise InputError("%(file)s: %(cause)s", file=folder, cause=error.strerror) from error
        self._whole.add(checksum)
        return folder

    def _tell_failures(self, warn: Callable[[InputError], None]) -> None:
        errors = dict(ChainMap(self._failures, *(work.failures.copy() for work, _ in self._running.values())))
        failures = [
            ModelFailure(checksum=checksum, template=error.template, fields=fields)
            for checksum, error in errors.items()
            for fields in [{name: str(value)[:500] for name, value in error.fields.items()}]
        ]
        if failures != self._told or (failures and time.monotonic() - self._told_at > REPEAT_FAILURES_S):
            try:
                self._client.call("PUT", "edge/model-failures/", json=[each.model_dump() for each in failures])
            except InputError as error:
                warn(error)
            else:
                self._told, self._told_at = failures, time.monotonic()

    def _forget_models(self, orders: Orders) -> None:
        jobs = [*orders.jobs, *(work.job for work, _ in self._running.values())]
        needed = {*orders.people_models.values(), *(checksum for job in jobs for checksum in job.models.values())}
        for folder in self._models.glob("*"):
            if folder.name not in needed:
                shutil.rmtree(folder, ignore_errors=True)
