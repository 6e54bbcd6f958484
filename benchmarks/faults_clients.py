"""The people and programs that use the twin during the fault run. Each notes what it was told had been stored."""

import json
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from benchmarks.faults_scene import EDGES, SLUG
from simulator.steel import steel_picture
from twin.snapshots import Snapshot

RETRY_S, GIVE_UP_S = 0.5, 90.0
SILENT_S, LONGEST_RETRY_S = 10.0, 2.0  # as in frontend/ts/shared/live.ts


@dataclass(frozen=True)
class Look:
    at: float  # when it was pushed, or asked for
    snapshot: Snapshot


def picture(number: int) -> bytes:
    return cv2.imencode(".png", steel_picture(number, (200, 200)))[1].tobytes()


def box(number: int) -> list[float]:
    return [10, 10, 20 + number % 150, 100]


class Webhook(ThreadingHTTPServer):
    def __init__(self) -> None:
        messages: list[dict[str, Any]] = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                with suppress(ValueError, OSError):  # its sender may be killed half way
                    messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                    self.send_response_only(204)
                    self.end_headers()

        super().__init__(("127.0.0.1", 0), Handler)
        self.messages, self.url = messages, f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Clients:
    def __init__(self, urls: Sequence[str], token: str, outside: Path) -> None:
        self.posted: dict[int, tuple[float, int]] = {}  # by number: when it was first sent, and its record's id
        self.labelled: dict[int, tuple[float, int]] = {}  # likewise, with its sample's id
        self.dropped: dict[tuple[str, str], float] = {}  # by station and name: when the file was written
        self.acknowledged: dict[int, float] = {}
        self.refusals: list[tuple[float, str]] = []
        self.retried: Counter[str] = Counter()
        self.pushed: list[list[Look]] = [[] for _ in urls]
        self.asked: list[Look] = []
        self._urls, self._outside, self._turns = urls, outside, count()
        self._headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(headers=self._headers, timeout=10, trust_env=False)
        self._ringing: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._resting, self._closed = threading.Event(), threading.Event()
        self._writers: list[threading.Thread] = []
        for number in range(len(urls)):
            threading.Thread(target=self._watch, args=[number], daemon=True).start()
        threading.Thread(target=self._ask, daemon=True).start()

    def stations_work(self) -> bool:
        """Whether each has delivered a first picture."""
        for station in EDGES:
            if not (first := self._outside / station / f"{station}.png").exists():
                first.write_bytes(picture(0))
        return len(self.listed("records/")) == len(EDGES)

    def start_writing(self) -> None:
        chores = {self._inspect: 0.5, self._label: 1.0, self._drop_files: 1.0, self._acknowledge: 0.2}
        self._writers = [threading.Thread(target=self._repeat, args=chore, daemon=True) for chore in chores.items()]
        for writer in self._writers:
            writer.start()

    def stop_writing(self) -> None:
        self._resting.set()
        for writer in self._writers:
            writer.join()

    def close(self) -> None:
        self._closed.set()
        self._resting.set()

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Through each web process in turn, again and again until one answers with no fault of its own."""
        began = time.monotonic()
        while time.monotonic() < began + GIVE_UP_S and not self._closed.is_set():
            try:
                response = self._http.request(method, self._address(path), **options)
                if not response.is_server_error:
                    return response
                self.retried[str(response.status_code)] += 1
            except httpx.TransportError as error:
                self.retried[type(error).__name__] += 1
            time.sleep(RETRY_S)
        raise httpx.TimeoutException(f"{method} {path} failed for {GIVE_UP_S:.0f} s")

    def listed(self, path: str) -> list[dict[str, Any]]:
        page = self.call("GET", f"{path}?page_size=1000").raise_for_status().json()
        rows: list[dict[str, Any]] = page["results"]
        while page["next"]:
            page = self.call("GET", page["next"].partition(f"/{SLUG}/")[2]).raise_for_status().json()
            rows += page["results"]
        return rows

    def _address(self, path: str) -> str:
        return f"{self._urls[next(self._turns) % len(self._urls)]}/api/v1/workshops/{SLUG}/{path}"

    def _repeat(self, chore: Callable[[int], None], every_s: float) -> None:
        for number in count(1):
            if self._resting.wait(every_s):
                return
            try:
                chore(number)
            except httpx.HTTPError as error:
                self.refusals.append((time.time(), str(error).splitlines()[0]))

    def _inspect(self, number: int) -> None:
        began, files = time.time(), {"image": (f"posted-{number}.png", picture(number))}
        answer = self.call("POST", "inspections/", files=files, headers={"Idempotency-Key": str(number)})
        self.posted[number] = began, answer.raise_for_status().json()["id"]

    def _label(self, number: int) -> None:
        began, files = time.time(), {"picture": (f"sample-{number}.png", picture(number))}
        item = self.call("POST", "samples/", data={"task": "people"}, files=files).raise_for_status().json()["item"]
        labels = {"revision": item["sample"]["revision"], "shapes": [{"box": box(number)}]}
        answer = self.call("POST", f"review-items/{item['id']}/submit/", json=labels)
        if answer.status_code != 409:  # which says that an earlier try got through; the ledger holds it to that
            answer.raise_for_status()
        self.labelled[number] = began, item["sample"]["id"]

    def _drop_files(self, number: int) -> None:
        station, name = EDGES[number % len(EDGES)], f"dropped-{number}.png"
        (self._outside / station / name).write_bytes(picture(number))
        self.dropped[station, name] = time.time()

    def _acknowledge(self, _: int) -> None:
        with suppress(queue.Empty):
            alarm, began = self._ringing.get_nowait(), time.time()
            self.call("POST", f"alarms/{alarm}/acknowledge/", json={"note": f"seen {alarm}"}).raise_for_status()
            self.acknowledged[alarm] = began

    def _ask(self) -> None:
        while not self._closed.wait(0.3):
            with suppress(httpx.HTTPError):
                at = time.time()
                self.asked.append(Look(at, self._http.get(self._address("snapshot/")).raise_for_status().json()))

    def _watch(self, number: int) -> None:
        """It reconnects as the map does, with the longest of its pauses. The first viewer acknowledges the alarms."""
        url, failures, heard = f"{self._urls[number].replace('http', 'ws')}/ws/workshops/{SLUG}/", 0, set()
        while not self._closed.is_set():
            with (
                suppress(OSError, WebSocketException),
                connect(url, additional_headers=self._headers, proxy=None, close_timeout=0) as socket,
            ):
                while not self._closed.is_set():
                    snapshot, failures = json.loads(socket.recv(SILENT_S)), 0
                    self.pushed[number].append(Look(time.time(), snapshot))
                    socket.send("ack")
                    for alarm in snapshot.get("alarms", ()) if number == 0 else ():
                        if alarm["id"] and alarm["id"] not in heard:
                            heard.add(alarm["id"])
                            self._ringing.put(alarm["id"])
            self._closed.wait(min(LONGEST_RETRY_S, 0.25 * 2**failures))
            failures += 1
