"""The pipeline of an inspection station. It judges whether or not the server can be reached."""

import hashlib
import logging
import queue
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from pydantic import TypeAdapter

from vision.edge.client import Rejected
from vision.edge.inspection_folder import Arrival, WatchedFolder
from vision.edge.inspection_protocol import MODEL_ROLE, Capture, Record, Settings, captures_path, records_path
from vision.edge.inspection_spool import Parcel, Spool
from vision.edge.work import Seen, Work
from vision.errors import InputError
from vision.images import png_bytes
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import decode_picture, read_bytes
from vision.inspection.results import Result, heat_png
from vision.inspection.spec import SHIPPED_DEFECTS_MODEL

log = logging.getLogger("twin.edge")

POLL_S = 0.2
RETRY_S = 1.0
UPLOAD_TIMEOUT_S = 60.0
FRAME_TIMEOUT_S = 5.0
LOOKING_SHARE = 0.05  # of the time, at most, goes on listing a large folder
NEVER_ACCEPTABLE = {400, 413, 422}
CAPTURES = TypeAdapter(list[Capture])


def run_inspection(work: Work) -> None:
    with closing(Spool(work.folder)) as spool:
        Station(work, spool).run()


def _time_of_day(monotonic_s: float) -> float:
    return time.time() - (time.monotonic() - monotonic_s)


def _monotonic(time_of_day: float) -> float:
    return time.monotonic() - (time.time() - time_of_day)


class Station:
    def __init__(self, work: Work, spool: Spool) -> None:
        self._work = work
        self._spool = spool
        self._settings = Settings.model_validate(work.job.settings)
        with work.loading(MODEL_ROLE):
            self._inspector = Inspector(work.models.get(MODEL_ROLE, SHIPPED_DEFECTS_MODEL))
        self._triggers: queue.SimpleQueue[tuple[Capture, float]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._warned: dict[str, str] = {}
        self._taken_s: dict[str, float] = {}  # by key, on the monotonic clock: the time of day may be set meanwhile

    def run(self) -> None:
        """Each part has its own thread, so that a server that hangs holds up no verdict. If one fails, all stop."""
        parts: list[Callable[[], None]] = [self._deliver]
        if self._settings.folder:
            parts.append(self._watch_folder)
        if self._work.job.camera:
            parts += [self._follow_triggers, self._watch_camera]
        with ThreadPoolExecutor(len(parts), f"job {self._work.job}") as pool:
            running = [pool.submit(part) for part in parts]
            while not self._work.stop.is_set() and not wait(running, POLL_S, FIRST_COMPLETED).done:
                pass
            self._stop.set()
        for part in running:
            part.result()

    def _warn(self, subject: str, error: InputError | None) -> None:
        """Log a trouble once, until it is over."""
        if error and self._warned.get(subject) != str(error):
            log.warning("Station %s: %s", self._work.job, error)
        self._warned[subject] = str(error or "")

    def _deliver(self) -> None:
        """A record leaves the spool only once the server has it; the server knows a repeat by its key."""
        path = records_path(self._work.job.workshop, self._work.job.station)
        while not self._stop.is_set():
            self._spool.filled.clear()
            if not (parcel := self._spool.oldest()):
                self._spool.filled.wait(POLL_S)
                continue
            record = parcel.record
            if taken_s := self._taken_s.get(record.key):
                record = record.model_copy(update={"time": _time_of_day(taken_s)})
            files = {
                "record": (None, record.model_dump_json().encode()),
                **({"image": (f"image{Path(record.name).suffix}", parcel.image)} if parcel.image else {}),
                **({"heat": ("heat.png", parcel.heat)} if parcel.heat else {}),
            }
            try:
                self._work.client.call("POST", path, files=files, timeout=UPLOAD_TIMEOUT_S)
            except InputError as error:
                if isinstance(error, Rejected) and error.status in NEVER_ACCEPTABLE:
                    log.error("%s %s is kept in %s", error, record.name, self._spool.set_aside(parcel))
                else:
                    self._warn("delivery", error)
                    self._stop.wait(RETRY_S)
            else:
                self._warn("delivery", None)
                self._spool.remove(parcel)
                self._taken_s.pop(record.key, None)

    def _parcel(
        self, key: str, at: float, name: str, outcome: Result | InputError, image: bytes, capture: Capture | None = None
    ) -> Parcel:
        model = self._work.job.models.get(MODEL_ROLE, "")
        self._taken_s.setdefault(key, _monotonic(at))
        record = Record(key=key, time=at, name=name, product=self._settings.product, model=model, capture=capture)
        if isinstance(outcome, InputError):
            return Parcel(record.model_copy(update={"error": str(outcome)}))
        heat = b"" if outcome.heat is None else heat_png(outcome.heat, self._settings.thresholds.max_anomaly)
        return Parcel(record.model_copy(update={"result": outcome}), image, heat)

    def _check_room(self) -> None:
        if not self._spool.has_room():
            raise InputError("The edge's disk is nearly full.")

    def _watch_folder(self) -> None:
        root, caught_up = Path(self._settings.folder).expanduser(), self._spool.caught_up()
        folder = WatchedFolder(root, self._spool.judged(), caught_up and _monotonic(caught_up))
        while not self._stop.is_set():
            began, rest_s = time.monotonic(), RETRY_S
            try:
                arrivals, gone = folder.look(began)
                rest_s = max(POLL_S, (time.monotonic() - began) / LOOKING_SHARE)
                self._spool.forget(gone)
                for arrival in arrivals:
                    if self._stop.is_set():
                        return
                    self._check_room()  # the originals can wait
                    self._judge_file(folder, arrival)
                self._spool.note_caught_up(_time_of_day(folder.caught_up_s(began)))
                self._warn("folder", None)
            except InputError as error:
                self._warn("folder", error)
            self._stop.wait(min(rest_s, 10.0))

    def _judge_file(self, folder: WatchedFolder, arrival: Arrival) -> None:
        name, data = arrival.name.decode(errors="replace"), b""
        outcome: Result | InputError
        try:
            data = read_bytes(folder.path(arrival), name)
            outcome = self._inspector.inspect(decode_picture(data, name), self._settings.thresholds)
        except InputError as error:
            if arrival.put_off(time.monotonic()):
                return
            outcome = error
        if folder.unchanged(arrival):
            job = self._work.job
            # Made of the file alone, so that even an edge that lost its spool adds no second record.
            key = hashlib.sha256(f"{job.workshop}/{job.station}/".encode() + arrival.name + b"\0" + data).hexdigest()
            parcel = self._parcel(key, _time_of_day(arrival.came_s), name, outcome, data)
            self._spool.add(parcel, (arrival.name, arrival.stamp))
            folder.done(arrival)

    def _follow_triggers(self) -> None:
        path = captures_path(self._work.job.workshop, self._work.job.station)
        taken: deque[str] = deque(maxlen=1000)  # the server lists a trigger until its record arrives
        while not self._stop.wait(POLL_S):
            try:
                captures = CAPTURES.validate_json(self._work.client.call("GET", path).content)
            except (InputError, ValueError):  # delivery tells of an unreachable server
                self._stop.wait(RETRY_S)
                continue
            for capture in captures:
                if capture.id not in taken:
                    taken.append(capture.id)
                    self._triggers.put((capture, time.time()))

    def _watch_camera(self) -> None:
        every_s, due = self._settings.every_s, time.monotonic()
        while not self._stop.is_set():
            try:
                capture, asked_at = self._triggers.get(timeout=POLL_S / 2)
            except queue.Empty:
                if every_s and time.monotonic() >= due and (seen := self._frame_after(time.time())):
                    due = max(due + every_s, time.monotonic())
                    self._judge_frame(seen, None)
            else:
                seen = self._frame_after(asked_at)
                if seen or not self._stop.is_set():
                    self._judge_frame(seen, capture)

    def _frame_after(self, moment: float) -> Seen | None:
        """An earlier frame might show the part before."""
        deadline = time.monotonic() + FRAME_TIMEOUT_S
        while time.monotonic() < deadline and not self._stop.is_set():
            if (seen := self._work.frames.next(POLL_S)) and seen.frame.time >= moment:
                return seen
        return None

    def _judge_frame(self, seen: Seen | None, capture: Capture | None) -> None:
        at, data = seen.frame.time if seen else time.time(), b""
        outcome: Result | InputError
        try:
            self._check_room()
            if not seen:
                raise InputError("The station's camera gave no picture.")
            image = seen.frame.render(seen.frame.size_wh)
            outcome, data = self._inspector.inspect(image, self._settings.thresholds), png_bytes(image)
            if seen.status == "frozen":  # each new part looks like a moved or blocked camera, so those say nothing
                outcome = outcome.model_copy(update={"verdict": "review", "reason": "frozen"})
        except InputError as error:
            outcome = error
        key = f"capture-{capture.id}" if capture else uuid.uuid4().hex
        name = time.strftime("%Y%m%dT%H%M%SZ.png", time.gmtime(at))
        self._spool.add(self._parcel(key, at, name, outcome, data, capture))
