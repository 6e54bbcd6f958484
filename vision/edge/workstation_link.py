"""A workstation's line to the server. Events go at once; doubts and clips have a thread of their own."""

import logging
import queue
import threading
import time
import uuid
from collections import deque
from typing import Any

from vision.edge.client import Rejected
from vision.edge.work import Work
from vision.edge.workstation_protocol import MAX_EVENTS, Answer, Doubt, Event, Report
from vision.errors import InputError

log = logging.getLogger("twin.edge")

REPORT_EVERY_S = 1.0
RETRY_S = 0.5
STALE_AFTER_S = 20.0  # events that waited this long are dropped, and a blind spell is reported in their place
UPLOAD_TIMEOUT_S = 120.0
UPLOAD_TRIES, UPLOAD_RETRY_S = 12, 5.0
JSON = {"Content-Type": "application/json"}


def event(kind: str, name: str, happened: float, **fields: Any) -> Event:
    stamps = {"id": uuid.uuid4().hex, "time": happened, "announced": time.time()}
    return Event.model_validate({"kind": kind, "name": name, **stamps, **fields})


class Link:
    def __init__(self, work: Work) -> None:
        self.answer = Answer()
        self.lost_events = threading.Event()
        self._client = work.client
        self._path = f"workshops/{work.job.workshop}/workstations/{work.job.station}/"
        self._report: Report | None = None
        self._events: deque[Event] = deque()
        self._news, self._closed = threading.Event(), threading.Event()
        self._uploads: queue.SimpleQueue[tuple[str, str, bytes, dict[str, str]] | None] = queue.SimpleQueue()
        self._sent_at = 0.0
        self._warned = ""
        for job in (self._send_reports, self._send_uploads):
            threading.Thread(target=job, name=f"link {work.job}", daemon=True).start()

    def close(self) -> None:
        """What waits is tried once more."""
        self._closed.set()
        self._news.set()
        self._uploads.put(None)

    def tell(self, report: Report, events: list[Event]) -> None:
        self._report = report
        self._events += events
        if self._events or self.answer.watched or time.monotonic() - self._sent_at >= REPORT_EVERY_S:
            self._news.set()

    def doubt(self, doubt: Doubt) -> None:
        if self._uploads.empty():
            self._uploads.put(("POST", "doubts/", doubt.model_dump_json().encode(), JSON))

    def clip(self, number: int, video: bytes, began: float) -> None:
        self._uploads.put(("PUT", f"clips/{number}/", video, {"Content-Type": "video/mp4", "X-Time": f"{began:.3f}"}))

    def _send_reports(self) -> None:
        closed = False
        while not closed:
            self._news.wait()
            self._news.clear()
            closed, self._sent_at = self._closed.is_set(), time.monotonic()
            if self._events and abs(time.time() - self._events[0].announced) > STALE_AFTER_S:
                self._events.clear()
                self.lost_events.set()
            elif self._report and not self._post(self._report):
                self._closed.wait(RETRY_S)

    def _post(self, report: Report) -> bool:
        events = list(self._events)[:MAX_EVENTS]
        body = report.model_copy(update={"events": events}).model_dump_json().encode()
        try:
            self.answer = Answer.model_validate_json(
                self._client.call("POST", f"{self._path}reports/", body, JSON).content
            )
        except (InputError, ValueError) as error:
            self._warn(error)
            return False
        for _ in events:
            self._events.popleft()
        return True

    def _send_uploads(self) -> None:
        while upload := self._uploads.get():
            method, path, body, headers = upload
            for _ in range(UPLOAD_TRIES):
                try:
                    self._client.call(method, self._path + path, body, headers, timeout=UPLOAD_TIMEOUT_S)
                except InputError as error:
                    self._warn(error)
                    if not (isinstance(error, Rejected) and error.status < 500) and not self._closed.wait(
                        UPLOAD_RETRY_S
                    ):
                        continue
                break

    def _warn(self, error: Exception) -> None:
        if str(error) != self._warned:
            self._warned = str(error)
            log.warning("%s", error)
