"""Models in and out as files."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.registry import store
from twin.registry.kinds import Kind, kinds
from twin.registry.models import Origin, Slot, Version
from twin.registry.versions import register_kept, versions_of
from vision.archives import ZipLimits, unpack_zip
from vision.detection.spec import SPEC_FILE
from vision.errors import InputError
from vision.model_files import pack

LARGEST_MB = 512
LIMITS = ZipLimits(files=200, file_mb=LARGEST_MB, total_mb=2 * LARGEST_MB)
PICKLES = {".pt", ".pth", ".pkl", ".ckpt", ".joblib"}


def import_model(slot: Slot, file: IO[bytes], name: str, actor: Actor, note: str = "") -> Version:
    """Add a version from a ZIP of a model folder, or an ONNX detector. It does not go live."""
    kind = kinds[slot.task]
    if file.seek(0, 2) > LARGEST_MB * 2**20:
        raise InputError("%(file)s: it is larger than %(limit)s MB", file=name, limit=LARGEST_MB)
    file.seek(0)
    with store.workbench() as bench:
        try:
            folder = _model_folder(kind, file, name, Path(bench))
            kind.check(folder)
            checksum = store.keep(folder)
        except InputError as error:
            raise _naming(error, name, Path(bench)) from error
        except OSError as error:
            raise InputError("%(file)s: %(cause)s", file=name, cause=error.strerror or error) from error
    if same := versions_of(slot).filter(checksum=checksum, has_files=True).first():
        raise InputError("%(file)s: this model is already here, as %(version)s", file=name, version=same.name)
    return register_kept(slot, checksum, actor, Origin.IMPORTED, note or name)


def _model_folder(kind: Kind, file: IO[bytes], name: str, bench: Path) -> Path:
    suffix, folder = Path(name).suffix.lower(), bench / "model"
    if suffix == ".onnx" and kind.import_onnx:
        with (bench / "upload").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        kind.import_onnx(bench / "upload", folder)
        return folder
    if suffix in PICKLES:
        raise InputError("%(file)s: a pickled model can run code, so it is not opened; export it as ONNX", file=name)
    if suffix == ".onnx":
        raise InputError("%(file)s: this kind of model needs its whole folder, as a ZIP", file=name)
    unpack_zip(file, name, folder, LIMITS)
    # People zip the folder, or what is in it. A model may hold another in a subfolder.
    roots = sorted((path.parent for path in folder.rglob(SPEC_FILE)), key=lambda path: len(path.parts))
    if not roots or not all(each.is_relative_to(roots[0]) for each in roots):
        raise InputError("%(file)s: it must hold one model folder, with its model.json", file=name)
    for path in list(roots[0].rglob("*")):
        if path.suffix.lower() in PICKLES and path.is_file():
            path.unlink()
    return roots[0]


def _naming(error: InputError, name: str, bench: Path) -> InputError:
    """The same error, about the user's file instead of our copy."""
    file = error.fields.get("file")
    if file == "upload" or Path(str(file)).is_relative_to(bench):
        file = f"{name}/{Path(str(file)).name}" if Path(str(file)).suffix else name
    return InputError(error.template, **error.fields | {"file": file})


def zip_response(folder: Path, filename: str) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    pack(folder, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=filename, content_type="application/zip")


def download(version: Version, actor: Actor) -> FileResponse:
    name = "-".join(filter(None, (version.workshop.slug, version.task, version.subject, version.name)))
    response = zip_response(store.folder_of(version), f"{name}.zip")
    record(actor, gettext_noop("Model downloaded"), version, workshop=version.workshop)
    return response
