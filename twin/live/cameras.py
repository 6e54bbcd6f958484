"""What has come in from each camera: observations that wait for the engine, and its newest picture."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from twin.live.clocks import SenderClock
from twin.observations import Box, Observation

MOST_WAITING = 100  # for each camera; the oldest go first, as they would be too late to use
WANTED_FOR_S = 5.0


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    size_wh: tuple[int, int]
    boxes: Sequence[Box]  # in this picture's pixels, doubtful ones included
    time: float  # on the server's clock
    status: str = "ok"
    searched: bool = True  # whether anyone looked for people in it; if not, no boxes does not mean no one


@dataclass(slots=True)
class Inbox:
    clock: SenderClock = field(default_factory=SenderClock)
    waiting: deque[tuple[float, Observation]] = field(default_factory=lambda: deque(maxlen=MOST_WAITING))
    picture: Picture | None = None
    wanted_until: float = 0.0


# By workshop and camera. Request threads and the engine's share it, using only operations that are atomic.
_inboxes: dict[tuple[str, str], Inbox] = {}


def inbox(workshop: str, camera: str) -> Inbox:
    return _inboxes.get((workshop, camera)) or _inboxes.setdefault((workshop, camera), Inbox())


def forget_cameras(workshop: str, cameras: Iterable[str]) -> None:
    for camera in cameras:
        _inboxes.pop((workshop, camera), None)


def receive(workshop: str, observations: Sequence[Observation], now: float, sent_at: float | None = None) -> None:
    """Queue observations for the engine. ``sent_at`` is the sender's clock as it sent them, where it says."""
    if sent_at is None:  # all that can be known then is that nothing was seen in the future
        ahead_s = max(0.0, max((observation.time for observation in observations), default=now) - now)
        offsets = {observation.camera: -ahead_s for observation in observations}
    else:
        cameras = {observation.camera for observation in observations}
        offsets = {camera: inbox(workshop, camera).clock.offset_s(sent_at, now) for camera in cameras}
    for observation in observations:
        moved = observation.model_copy(update={"time": observation.time + offsets[observation.camera]})
        inbox(workshop, observation.camera).waiting.append((now, moved))


def take_waiting(workshop: str, cameras: Iterable[str]) -> list[tuple[float, Observation]]:
    """Each observation with its time of arrival, in that order."""
    taken: list[tuple[float, Observation]] = []
    for camera in cameras:
        waiting = inbox(workshop, camera).waiting
        taken += [waiting.popleft() for _ in range(len(waiting))]
    return sorted(taken, key=lambda arrival: arrival[0])


def keep_picture(workshop: str, camera: str, picture: Picture) -> None:
    inbox(workshop, camera).picture = picture


def latest_picture(workshop: str, camera: str) -> Picture | None:
    """However old it is: check its time."""
    return inbox(workshop, camera).picture


def want_pictures(workshop: str, camera: str, for_s: float = WANTED_FOR_S) -> None:
    """Ask the edge for every frame of this camera for a while, in place of one every two seconds."""
    box = inbox(workshop, camera)
    box.wanted_until = max(box.wanted_until, time.monotonic() + for_s)


def wanted_cameras(workshop: str, cameras: Iterable[str]) -> list[str]:
    now = time.monotonic()
    return [camera for camera in cameras if inbox(workshop, camera).wanted_until > now]
