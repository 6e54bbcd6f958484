"""The other work of ``benchmarks.cameras --beside``: inspections, a training run and long reports, through the API."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
import numpy as np

from benchmarks.quality import pictures
from benchmarks.server import running

DAYS = 90
INSPECT_EVERY_S = 0.5
OTHER = "workshops/other/"


class Beside:
    """It is done for a second workshop, so that its history and its models leave the watched one as it is."""

    def __init__(self, home: str, api: httpx.Client) -> None:
        self._api, self._pictures = api, enumerate(cycle(pictures()))
        program = f"import django; django.setup(); from benchmarks.cameras_cases import prepare; prepare({DAYS})"
        with running(home, "-c", program) as preparing:
            if preparing.wait():
                raise RuntimeError("The second workshop could not be made.")

    def run(self, until: float) -> str:
        """How each kind of work fared. The reports follow one another without a pause."""
        booking = {"task": "people", "now": True, "minutes": 60, "deploy": False}
        run = self._api.post(f"{OTHER}training-runs/", json=booking).raise_for_status().json()
        with ThreadPoolExecutor(2) as pool:
            calls = {
                "An inspection, up to two a second": pool.submit(_repeat, self._inspect, INSPECT_EVERY_S, until),
                f"An Excel report of {DAYS} days": pool.submit(_repeat, self._report, 0, until),
            }
        text = "\n| beside | answered | p50, p95 ms |\n|---|---|---|\n"
        for name, call in calls.items():
            p50, p95 = 1e3 * np.percentile(call.result(), (50, 95))
            text += f"| {name} | {len(call.result())} | {p50:.0f}, {p95:.0f} |\n"
        run = self._api.get(f"{OTHER}training-runs/{run['id']}/").raise_for_status().json()
        return f"{text}\nThe training run is {run['state']} ({run['error'] or run['stage']}), at step {run['step']}.\n"

    def _inspect(self) -> httpx.Response:
        number, jpeg = next(self._pictures)
        image = {"image": (f"part-{number}.jpg", jpeg)}
        return self._api.post(f"{OTHER}inspections/", data={"product": "strip"}, files=image)

    def _report(self) -> httpx.Response:
        period = {"start": int(time.time()) - DAYS * 86_400, "end": int(time.time())}
        return self._api.get(f"{OTHER}history/report.xlsx", params=period)


def _repeat(call: Callable[[], httpx.Response], every_s: float, until: float) -> list[float]:
    waits_s: list[float] = []
    while time.time() < until:
        waits_s.append(call().raise_for_status().elapsed.total_seconds())
        time.sleep(max(0.0, every_s - waits_s[-1]))
    return waits_s
