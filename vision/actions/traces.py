"""A recording as the network takes it: joints and tool features at every step."""

import math
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from vision.actions.films import frames_of
from vision.actions.sight import Eyes, Region, Sight, View
from vision.actions.skeleton import SEEN
from vision.actions.smoothing import BRIDGE_S
from vision.actions.spec import STEP_S
from vision.arrays import Flags, Floats
from vision.errors import InputError

JOINTS_SUFFIX = ".npz"
JOINTS_FPS = 30.0
MAX_JOINTS = 200
MAX_JOINTS_MB = 1000
MAX_GAP_S = 600.0


@dataclass(frozen=True)
class Trace:
    joints: Floats  # step, joint, coordinates and then visibility
    tools: Floats | None = None  # step, place, channel
    encoder: str = ""  # the checksum of the encoder that made ``tools``
    from_video: bool = True

    @classmethod
    def of(cls, sights: Sequence[Sight], encoder: str = "") -> "Trace":
        tools = [sight.tools.astype(np.float16) for sight in sights if sight.tools is not None]
        return cls(np.stack([sight.joints for sight in sights]), np.stack(tools) if tools else None, encoder)

    def __len__(self) -> int:
        return len(self.joints)

    def __getitem__(self, steps: slice) -> "Trace":
        tools = None if self.tools is None else self.tools[steps]
        return Trace(self.joints[steps], tools, self.encoder, self.from_video)

    def sights(self) -> Iterator[Sight]:
        for step, joints in enumerate(self.joints):
            yield Sight(joints, None if self.tools is None else self.tools[step])

    @property
    def person(self) -> Flags:
        """Whether the filter has a joint at each step, be it a bridged one."""
        seen = (self.joints[..., -1] >= SEEN).any(axis=-1)
        return np.convolve(seen, np.ones(round(BRIDGE_S / STEP_S) + 1))[: len(self)] > 0

    def save(self, file: Path | IO[bytes]) -> None:
        tools: dict[str, Any] = {} if self.tools is None else {"tools": self.tools, "encoder": self.encoder}
        np.savez(file, trace=self.joints, **tools)


def with_joints(trace: Trace, count: int) -> Trace:
    """With its hands' joints cut off, or added as unseen."""
    joints = trace.joints[:, :count]
    return replace(trace, joints=np.pad(joints, ((0, 0), (0, count - joints.shape[1]), (0, 0))))


class Beat:
    """Puts frames of any rate onto steps."""

    def __init__(self) -> None:
        self.origin: float | None = None
        self.step = -1

    def advance(self, time: float) -> int:
        """How many steps this frame moves on: none when the camera is faster than the beat, several when slower."""
        self.origin = time if self.origin is None else self.origin
        steps = max(0, round((time - self.origin) / STEP_S) - self.step)
        self.step += steps
        return steps


def dropout(before: Sight) -> Sight:
    """For a step with no frame of its own. The filter bridges its joints."""
    return Sight(np.zeros_like(before.joints), before.tools)


def sights_of(path: Path, eyes: Eyes, region: Region, every: Callable[[], int] = lambda: 1) -> Iterator[Sight]:
    """One for each step of a video. ``every`` says how many steps apart the frames are analysed."""
    eyes.pose.forget()
    beat, due, sight = Beat(), 0, None
    for frame in frames_of(path):
        if (steps := beat.advance(frame.time)) > MAX_GAP_S / STEP_S:
            raise InputError("%(source)s: not a video, or one that is damaged or cut short.", source=path)
        fresh = steps > 0 and beat.step >= due
        if sight:
            yield from [dropout(sight)] * (steps - fresh)
        if fresh:
            sight, due = eyes.see(frame, View.of(frame, region)), beat.step + every()
            yield sight


def read_arrays(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_JOINTS_MB * 2**20:
                raise InputError("%(file)s: holds more than %(limit)s MB.", file=path, limit=MAX_JOINTS_MB)
        with np.load(path) as arrays:
            return {name: arrays[name] for name in arrays}
    except OSError as error:
        raise InputError("%(file)s: %(cause)s", file=path, cause=error.strerror) from error
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("%(file)s: not an .npz file of arrays, or a damaged one.", file=path) from error


def joints_rate(arrays: dict[str, Any], path: Path, fps: float) -> float:
    """The file's own rate, if it states one."""
    rate = np.asarray(arrays.get("fps", fps))
    if rate.size != 1 or rate.dtype.kind not in "fiu" or not 1 <= rate.item() <= 1000:
        raise InputError("%(file)s: the frame rate must be from 1 to 1000.", file=path)
    return float(rate.item())


def read_trace(path: Path, fps: float = JOINTS_FPS) -> Trace:
    """One of our own traces, or another sensor's ``joints``, where NaN or all zeros is a dropout."""
    arrays = read_arrays(path)
    if np.ndim(arrays.get("trace", 0)) == 3 and len(arrays["trace"]):
        return Trace(arrays["trace"], arrays.get("tools"), str(arrays.get("encoder", "")))
    places = np.asarray(arrays.get("joints"))
    sound = places.ndim == 3 and places.dtype.kind in "fiu" and len(places) and 1 < places.shape[1] <= MAX_JOINTS
    if not sound or places.shape[2] not in {2, 3}:
        raise InputError("%(file)s: it needs an array “joints” of frames × joints × 2 or 3 numbers.", file=path)
    places = places.astype(np.float32)
    seen = (np.isfinite(places).all(axis=-1) & places.any(axis=-1))[..., None]
    rate = joints_rate(arrays, path, fps)
    steps, firsts = np.unique(np.round(np.arange(len(places)) / rate / STEP_S).astype(int), return_index=True)
    joints = np.zeros((math.ceil(len(places) / rate / STEP_S) + 1, *places.shape[1:-1], places.shape[2] + 1), "f4")
    joints[steps] = np.concatenate([np.where(seen, places, 0), seen], axis=-1)[firsts]
    return Trace(joints[: max(steps[-1] + 1, round(len(places) / rate / STEP_S))], from_video=False)
