"""Each camera's pictures of the last few seconds, so that a question can show what came before and after."""

import time

from twin.live.cameras import Picture, camera_key, latest_picture
from twin.live.sharing import Recent

KEPT_S = 9.0
MOST_KEPT = 20  # they are wound twice a second
SHARED_FOR_S = 60.0
NEIGHBOURS_APART_S = 0.9
NEIGHBOURS_A_SIDE = 2

_wound: dict[str, dict[str, tuple[Picture, ...]]] = {}  # by workshop and camera, oldest first; the engine's own
_shared = Recent("reel", Picture, most=MOST_KEPT, keep_s=SHARED_FOR_S)  # the same, for requests


def reel(workshop: str, camera: str) -> tuple[Picture, ...]:
    return _brought_up(tuple(_shared.read(camera_key(workshop, camera))), workshop, camera, time.time())


def wind(workshop: str, cameras: list[str], now: float) -> dict[str, tuple[Picture, ...]]:
    """Take in these cameras' newest pictures, and let go of all others."""
    before = _wound.get(workshop, {})
    reels = {camera: new for camera in cameras if (new := _brought_up(before.get(camera, ()), workshop, camera, now))}
    _wound[workshop] = reels
    _shared.drop(camera_key(workshop, camera) for camera in before.keys() - reels.keys())
    grown = [camera for camera, pictures in reels.items() if pictures[-1:] != before.get(camera, ())[-1:]]
    _shared.push({camera_key(workshop, camera): reels[camera][-1:] for camera in grown})
    return reels


def _brought_up(pictures: tuple[Picture, ...], workshop: str, camera: str, now: float) -> tuple[Picture, ...]:
    """Only pictures that a healthy camera took, and that a detector searched."""
    newest = latest_picture(workshop, camera)
    if newest and newest.status == "ok" and newest.searched and pictures[-1:] != (newest,):
        pictures = (*pictures, newest)
    return tuple(picture for picture in pictures if abs(now - picture.time) <= KEPT_S)


def neighbours(pictures: tuple[Picture, ...], of: Picture) -> list[tuple[float, bytes]]:
    """Seconds after this picture, and the JPEG."""
    chosen: list[tuple[float, bytes]] = []
    for direction in (-1, 1):
        side = [(0.0, of.jpeg)]
        for picture in pictures[::direction]:
            if (picture.time - of.time - side[-1][0]) * direction >= NEIGHBOURS_APART_S:
                side.append((picture.time - of.time, picture.jpeg))
        chosen += side[1 : NEIGHBOURS_A_SIDE + 1]
    return chosen
