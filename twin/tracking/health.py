"""Whether a camera's word counts as evidence. The server's clock judges."""

import math
from collections import deque

from twin.observations import Observation
from twin.plan.cameras import Camera
from twin.snapshots import CameraSnapshot, CameraStatus

SILENT_S = 3.0  # with a rule's default hold on top, still inside the five seconds in which a fault must show
LATE_S = 2.0  # a frame that is older than this on arrival says nothing about the present
RATE_WINDOW_S = 5.0
LARGE_PIXELS = 1920 * 1088  # more costs much to decode, and finds no one more
SLOWED_SHARE = 0.15  # of the frames in that window, dropped by the edge; a moment's hitch drops fewer


class CameraHealth:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._newest: Observation | None = None
        self._newest_time = -float("inf")
        self._heard = -float("inf")
        self._timely = -float("inf")  # when a frame last arrived in time
        self._arrivals: deque[tuple[float, int]] = deque(maxlen=1000)  # each with the frames dropped before it
        self._dropped = self._frames = 0
        self._seen = -float("inf")

    def hear(self, observation: Observation, now: float) -> bool:
        """Note an observation's arrival, and say whether it is evidence."""
        time = min(observation.time, now)
        timely = now - time <= LATE_S
        self._heard = now
        self._dropped += observation.dropped
        # Out of order, an old frame must not undo a newer report; but after a long gap a clock may have been set.
        if time >= self._newest_time or abs(now - self._newest_time) > SILENT_S:
            self._newest, self._newest_time = observation, time
        if timely:
            self._timely = now
        if observation.status == "ok":
            self._arrivals.append((now, observation.dropped))
        if evidence := timely and observation.status == "ok" and self.status(now) == "ok":
            self._frames, self._seen = self._frames + 1, time
        return evidence

    def status(self, now: float) -> CameraStatus:
        if self._newest is None or abs(now - self._heard) > SILENT_S:
            return "offline"
        if self._newest.status != "ok":
            return self._newest.status
        if self.camera.needs_calibration:
            return "uncalibrated"
        return "lagging" if self._heard > self._timely and now - self._timely > LATE_S / 2 else "ok"

    def snapshot(self, now: float, *, disagrees: bool) -> CameraSnapshot:
        while self._arrivals and abs(now - self._arrivals[0][0]) > RATE_WINDOW_S:
            self._arrivals.popleft()
        status = self.status(now)
        span_s = self._arrivals[-1][0] - self._arrivals[0][0] if self._arrivals and status != "offline" else 0.0
        snapshot: CameraSnapshot = {
            "status": status,
            "disagrees": disagrees,
            "fps": round((len(self._arrivals) - 1) / span_s, 1) if span_s > 0.2 else 0.0,
            "dropped": self._dropped,
        }
        if self._frames:
            snapshot["frames"], snapshot["seen"] = self._frames, round(self._seen, 3)
        missed = sum(dropped for _, dropped in self._arrivals)
        if status == "ok" and missed > max(1, SLOWED_SHARE * (missed + len(self._arrivals))):
            snapshot["slowed"] = True
        if self._newest is not None and math.prod(self._newest.image_size or ()) > LARGE_PIXELS:
            snapshot["oversized"] = True
        if self._newest is not None and self._newest.problem is not None:
            snapshot["problem"] = self._newest.problem.model_dump()
        if not self.camera.counts_people:
            snapshot["counts_people"] = False
        return snapshot
