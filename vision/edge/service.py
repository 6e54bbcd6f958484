"""The edge as a whole: follow the server's list of cameras, and analyse their frames in turn."""

import queue
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path

import cv2

from vision.cores import usable_cores
from vision.detection.detector import Detector
from vision.edge.client import ASSIGNMENTS, ORDERS, Assignment, Client
from vision.edge.foreman import Foreman
from vision.edge.health import Health
from vision.edge.memory import Remembered, claim_folder
from vision.edge.people import observe
from vision.edge.uplink import Uplink
from vision.edge.watch import Watch
from vision.edge.work import Pipeline, Seen
from vision.errors import InputError
from vision.video.addresses import scheme_of
from vision.video.frames import Opener
from vision.video.sources import watch

POLL_EVERY_S = 2.0
OUTAGE_EVERY_S = 1.0


class Edge:
    def __init__(
        self,
        client: Client,
        detector: Detector,
        home: Path,
        openers: Mapping[str, Opener] | None = None,
        pipelines: Mapping[str, Pipeline] | None = None,
    ) -> None:
        """``openers`` adds kinds of source, by their scheme, and ``pipelines`` kinds of job, by their purpose."""
        self._client = client
        self._home, self._claim = claim_folder(home)
        self._foreman = Foreman(client, self._home / "models", home / "jobs", detector, pipelines or {})
        self._openers = openers or {}
        self._uplink = Uplink(client)
        self._watches: dict[Assignment, Watch] = {}
        # First come, first served, with one place a camera: under overload they all slow alike.
        self._line: queue.SimpleQueue[Watch] = queue.SimpleQueue()

    def run(self, stop: threading.Event) -> None:
        """Until ``stop``. If any part fails, all stop and its error is raised: a half-dead edge would go unnoticed."""
        cv2.setNumThreads(1)
        jobs: list[Callable[[threading.Event], None]] = [
            self._follow_assignments,
            self._follow_orders,
            self._report_outages,
            self._uplink.send_reports,
            self._uplink.send_pictures,
            *[self._analyse] * usable_cores(),
        ]
        try:
            with ThreadPoolExecutor(len(jobs), "edge") as pool:
                try:
                    running = [pool.submit(job, stop) for job in jobs]
                    while not (ended := wait(running, 0.5, FIRST_COMPLETED).done):
                        pass  # a signal that another thread takes does not wake this one
                finally:
                    stop.set()
        finally:
            self._assign([])
            self._foreman.stop(but=set())
            self._claim.release()
        for job in ended:
            job.result()

    def _follow_assignments(self, stop: threading.Event) -> None:
        cameras = Remembered(self._client.assignments, ASSIGNMENTS, self._home / "cameras.json", self._uplink.warn)
        while not stop.is_set():
            self._assign(cameras.newest() or [])
            stop.wait(POLL_EVERY_S if self._watches else POLL_EVERY_S / 4)

    def _follow_orders(self, stop: threading.Event) -> None:
        orders = Remembered(self._client.orders, ORDERS, self._home / "orders.json", self._uplink.warn)
        while not stop.is_set():
            if newest := orders.newest():
                self._foreman.follow(newest, self._uplink.warn)
            stop.wait(POLL_EVERY_S)

    def _assign(self, cameras: list[Assignment]) -> None:
        gone = [self._watches.pop(camera) for camera in self._watches.keys() - set(cameras)]
        for old in gone:
            old.stop.set()
        for old in gone:
            old.thread.join(0.3)  # a USB camera opens only once
        for camera in cameras:
            if camera not in self._watches:
                try:
                    reference = self._client.reference(camera) if camera.reference else None
                except InputError as error:
                    self._uplink.warn(error)
                else:
                    health = Health(reference, close_up=not camera.counts_people)
                    opener = self._openers.get(scheme_of(camera.source), watch)
                    self._watches[camera] = Watch(camera, opener, health, self._line.put)

    def _report_outages(self, stop: threading.Event) -> None:
        while not stop.wait(OUTAGE_EVERY_S):
            for each in list(self._watches.values()):
                if report := each.outage():
                    self._uplink.add(each.camera, report)

    def _analyse(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                next_up = self._line.get(timeout=0.2)
            except queue.Empty:
                continue
            if not next_up.stop.is_set():
                frame, dropped = next_up.take()
                camera = next_up.camera
                detector = self._foreman.detector(camera.workshop)
                try:
                    report = observe(frame, detector, next_up.health, next_up.lookout)
                except Exception as error:  # a frame that cannot be converted is this camera's fault alone
                    next_up.fail(error)
                else:
                    next_up.recover(frame)
                    self._uplink.add(camera, report | {"dropped": dropped}, frame)
                    self._foreman.show(camera, Seen(frame, report["status"], report["boxes"]))
                next_up.done()
