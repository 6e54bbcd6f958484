"""Google's BlazePose and hand models: getting their files, and running one on a crop of a picture."""

import hashlib
import math
import os
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from filelock import FileLock
from platformdirs import user_cache_path

from vision.arrays import Floats, Image
from vision.errors import InputError

FOLDER_VARIABLE = "TWIN_POSE_MODELS"
WHEEL = "mediapipe==0.10.21"
FINDER, BODY, HAND = "pose_detection.tflite", "pose_landmark_full.tflite", "hand_landmark_lite.tflite"
SHA256 = {
    FINDER: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    BODY: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
    HAND: "048edd3645c9bf7397d19a9f6e3a42957d6e414c9bea6598030a2e9b624156e6",
}
DOWNLOAD_TIMEOUT_S = 300
STDERR = 2

_loading, _greeted = threading.Lock(), threading.Event()


def cache_folder() -> Path:
    folder = user_cache_path("workshop-twin", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def model_bytes(name: str) -> bytes:
    """From the folder that the user names, or else from the cache, which is filled on first use."""
    if named := os.environ.get(FOLDER_VARIABLE):
        file = Path(named).expanduser() / name
    else:
        file = cache_folder() / name
        with FileLock(file.with_name("pose.lock")):
            if not file.exists():
                _download(file.parent)
    if not file.is_file():
        raise InputError(
            "The pose model %(name)s is missing from %(folder)s. Take it out of the %(wheel)s wheel, "
            "and name its folder in %(variable)s.",
            name=name,
            folder=file.parent,
            wheel=WHEEL,
            variable=FOLDER_VARIABLE,
        )
    if hashlib.sha256(content := file.read_bytes()).hexdigest() != SHA256[name]:
        raise InputError("%(file)s: damaged, or not the one from %(wheel)s. Replace it.", file=file, wheel=WHEEL)
    return content


def _download(folder: Path) -> None:
    """Leaves the folder as it is when the wheel cannot be had. One wheel serves every platform, as no code is used."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = ["--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
        command = [sys.executable, "-m", "pip", "download", *options, "--retries=1", "--dest", scratch, WHEEL]
        try:
            subprocess.run(command, capture_output=True, timeout=DOWNLOAD_TIMEOUT_S, check=True)
        except subprocess.SubprocessError:
            return
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for member in wheel.namelist():
                if (name := PurePosixPath(member).name) in SHA256:
                    Path(wheel.extract(member, scratch)).replace(folder / name)


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT's first model prints a line to standard error, where commands put only their error. It has no switch."""
    with _loading, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(STDERR)
        os.dup2(kept if _greeted.is_set() else nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(kept, STDERR)
            os.close(kept)
            _greeted.set()


@dataclass(frozen=True)
class Crop:
    """A square of a picture, turned so that ``up`` points to its top. ``up`` reaches from its centre to its edge."""

    centre: Floats
    up: Floats

    @property
    def radius(self) -> float:
        return math.hypot(*self.up)

    def to_picture(self, side_px: int) -> Floats:
        """The affine map from the crop's pixels to the picture's."""
        x, y = self.up * 2 / side_px
        turn = np.array([[-y, -x], [x, -y]])
        return np.column_stack([turn, self.centre - turn @ (side_px / 2, side_px / 2)])


class Model:
    """For one thread at a time."""

    def __init__(self, name: str) -> None:
        self._interpreter = Interpreter(model_content=model_bytes(name), num_threads=1)
        with _quietly():
            self._interpreter.allocate_tensors()
        (self._input,) = self._interpreter.get_input_details()
        self._outputs = self._interpreter.get_output_details()[:2]
        self.side_px = int(self._input["shape"][1])

    def run(self, image: Image, crop: Crop, black: float = 0.0) -> tuple[Floats, Floats]:
        """The first two outputs. Pixels are scaled to run from ``black`` to 1."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        bgr = cv2.warpAffine(image, crop.to_picture(self.side_px), (self.side_px, self.side_px), flags=flags)
        rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB).astype(np.float32) * np.float32((1 - black) / 255) + black
        self._interpreter.set_tensor(self._input["index"], rgb[None])
        self._interpreter.invoke()
        first, second = (self._interpreter.get_tensor(output["index"])[0] for output in self._outputs)
        return first, second

    def placed(self, xy: Floats, crop: Crop) -> Floats:
        """Points of the crop, in pixels of the picture."""
        matrix = crop.to_picture(self.side_px)
        placed: Floats = xy @ matrix[:, :2].T + matrix[:, 2]
        return placed
