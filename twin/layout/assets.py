"""The files that a plan refers to: its backdrop picture and its glTF model.

A file is named after its content and never changes, so old versions of a plan keep theirs.
"""

import hashlib
import re
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings

from twin.plan.workshop import Plan
from vision.errors import InputError

MAX_ASSET_MB = 100
CONTENT_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".glb": "model/gltf-binary",
    ".gltf": "model/gltf+json",
}
SIGNATURES = {
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".webp": rb"RIFF....WEBP",
    ".glb": rb"glTF",
    ".gltf": rb'(\xef\xbb\xbf)?\s*\{.*?"asset"',
}
ASSET_NAME = re.compile(rf"[0-9a-f]{{32}}({'|'.join(map(re.escape, CONTENT_TYPES))})")


def asset_name(data: bytes) -> str:
    if len(data) > MAX_ASSET_MB * 2**20:
        raise InputError("The file is larger than %(limit)s MB.", limit=MAX_ASSET_MB)
    for suffix, signature in SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return hashlib.sha256(data).hexdigest()[:32] + suffix
    raise InputError("The file is not a PNG, JPEG or WebP picture, nor a glTF model.")


def store_asset(workshop: str, data: bytes) -> str:
    """Keep a file for the workshop with this slug, and return the name to put in its plan."""
    name = asset_name(data)
    folder = asset_folder(workshop)
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, delete=False) as partial:
        partial.write(data)
    Path(partial.name).replace(folder / name)
    return name


def asset_folder(workshop: str) -> Path:
    return Path(settings.MEDIA_ROOT) / "assets" / workshop


def asset_path(workshop: str, name: str) -> Path | None:
    path = asset_folder(workshop) / name
    return path if ASSET_NAME.fullmatch(name) and path.is_file() else None


def assets_of(plan: Plan) -> list[str]:
    return [part.asset for part in (plan.backdrop, plan.hall_model) if part]
