"""Google's pose and hand models, which are published only inside the mediapipe wheel."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from filelock import FileLock

from vision.downloads.places import ANSWER_WITHIN_S, cache_folder, gathered_folder, not_in, out_of_reach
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


def model_bytes(name: str) -> bytes:
    named = os.environ.get(FOLDER_VARIABLE)
    folder = Path(named).expanduser() if named else gathered_folder()
    if folder and not (folder / name).is_file():
        raise not_in(folder, name)
    file = folder / name if folder else fetch(name)
    if hashlib.sha256(content := file.read_bytes()).hexdigest() != SHA256[name]:
        raise InputError("%(file)s: damaged, or not the one from %(wheel)s. Replace it.", file=file, wheel=WHEEL)
    return content


def fetch(name: str) -> Path:
    """Into the cache, once."""
    file = cache_folder() / name
    with FileLock(file.with_name("pose.lock")):
        try:
            if not file.exists():
                _download(file.parent)
        except subprocess.SubprocessError as error:
            raise out_of_reach(name, f"pip download {WHEEL}") from error
    return file


def _download(folder: Path) -> None:
    """One wheel serves every platform, as no code is used."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = ["--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
        options += ["--retries=1", f"--timeout={ANSWER_WITHIN_S}", "--disable-pip-version-check"]
        command = [sys.executable, "-m", "pip", "download", *options, "--dest", scratch, WHEEL]
        subprocess.run(command, capture_output=True, timeout=DOWNLOAD_TIMEOUT_S, check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for member in wheel.namelist():
                if (name := PurePosixPath(member).name) in SHA256:
                    Path(wheel.extract(member, scratch)).replace(folder / name)
