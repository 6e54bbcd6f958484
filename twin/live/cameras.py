"""What has come in from each camera: observations that wait for the engine, and its newest picture."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from twin.live.clocks import SenderClock
from twin.live.sharing import Newest, Recent
from twin.live.stores.store import Unavailable
from twin.observations import Box, Observation

MOST_WAITING = 100  # for each camera; the oldest go first, as they would be too late to use
WAITING_KEPT_S = 300.0
PICTURE_KEPT_S = 24 * 3600.0
WANTED_FOR_S = 5.0


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    size_wh: tuple[int, int]
    boxes: Sequence[Box]  # in this picture's pixels, doubtful ones included
    time: float  # on the server's clock
    status: str = "ok"
    searched: bool = True  # whether anyone looked for people in it; if not, no boxes does not mean no one


_waiting = Recent("waiting", tuple[float, Observation], most=MOST_WAITING, keep_s=WAITING_KEPT_S)
_pictures = Newest("picture", Picture)
_wanted = Newest("wanted", float)  # for how long it was asked
_clocks: dict[str, SenderClock] = {}  # each web process compares a sender's clock with its own

arrival = threading.Event()  # set when observations reach this process


def _keys(workshop: str, cameras: Iterable[str]) -> list[str]:
    return [camera_key(workshop, camera) for camera in cameras]


def camera_key(workshop: str, camera: str) -> str:
    return f"{workshop}/{camera}"


def sender_clock(workshop: str, camera: str) -> SenderClock:
    key = camera_key(workshop, camera)
    return _clocks.get(key) or _clocks.setdefault(key, SenderClock())


def forget_cameras(workshop: str, cameras: Iterable[str]) -> None:
    keys = _keys(workshop, cameras)
    for kind in (_waiting, _pictures, _wanted):
        kind.drop(keys)
    for key in keys:
        _clocks.pop(key, None)


def receive(workshop: str, observations: Sequence[Observation], now: float, sent_at: float | None = None) -> None:
    """Queue observations for the engine. ``sent_at`` is the sender's clock as it sent them, where it says."""
    if sent_at is None:  # all that can be known then is that nothing was seen in the future
        ahead_s = max(0.0, max((observation.time for observation in observations), default=now) - now)
        offsets = {observation.camera: -ahead_s for observation in observations}
    else:
        cameras = {observation.camera for observation in observations}
        offsets = {camera: sender_clock(workshop, camera).offset_s(sent_at, now) for camera in cameras}
    arrivals: dict[str, list[tuple[float, Observation]]] = {}
    for observation in observations:
        moved = observation.model_copy(update={"time": observation.time + offsets[observation.camera]})
        arrivals.setdefault(camera_key(workshop, observation.camera), []).append((now, moved))
    if arrivals:
        _waiting.push(arrivals)
        arrival.set()


def take_waiting(workshop: str, cameras: Iterable[str]) -> list[tuple[float, Observation]]:
    """Each observation with its time of arrival, in that order."""
    return sorted(_waiting.take(_keys(workshop, cameras)), key=lambda each: each[0])


def keep_picture(workshop: str, camera: str, picture: Picture) -> None:
    _pictures.put(camera_key(workshop, camera), picture, PICTURE_KEPT_S)


def latest_picture(workshop: str, camera: str) -> Picture | None:
    """It may be a day old: check its time."""
    return _pictures.get(camera_key(workshop, camera))


def want_pictures(workshop: str, camera: str, for_s: float = WANTED_FOR_S) -> None:
    """Ask the edge for every frame of this camera for a while, in place of one every few seconds."""
    key = camera_key(workshop, camera)
    if for_s >= (_wanted.get(key) or 0):
        with suppress(Unavailable):
            _wanted.put(key, for_s, for_s)


def wanted_cameras(workshop: str, cameras: Sequence[str]) -> list[str]:
    return [camera for camera, wanted in zip(cameras, _wanted.holds(_keys(workshop, cameras)), strict=True) if wanted]
