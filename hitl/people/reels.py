"""Each camera's pictures of the last few seconds, so that a question can show what came before and after."""

import time

from twin.live.cameras import Picture, latest_picture

KEPT_S = 9.0
NEIGHBOURS_APART_S = 0.9
NEIGHBOURS_A_SIDE = 2

# By workshop and camera, oldest first. Request threads read it, so a reel is replaced and never changed.
_reels: dict[tuple[str, str], tuple[Picture, ...]] = {}


def reel(workshop: str, camera: str, now: float | None = None) -> tuple[Picture, ...]:
    """Only pictures that a healthy camera took, and that a detector searched."""
    now = time.time() if now is None else now
    pictures, newest = _reels.get((workshop, camera), ()), latest_picture(workshop, camera)
    if newest and newest.status == "ok" and newest.searched and not (pictures and pictures[-1] is newest):
        pictures = (*pictures, newest)
    return tuple(picture for picture in pictures if abs(now - picture.time) <= KEPT_S)


def wind(workshop: str, cameras: list[str], now: float) -> dict[str, tuple[Picture, ...]]:
    """Take in these cameras' newest pictures, and let go of all others."""
    reels = {camera: pictures for camera in cameras if (pictures := reel(workshop, camera, now))}
    for key in [key for key in list(_reels) if key[0] == workshop and key[1] not in reels]:
        _reels.pop(key, None)
    _reels.update({(workshop, camera): pictures for camera, pictures in reels.items()})
    return reels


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
