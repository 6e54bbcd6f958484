"""Pictures and labelled sets that people bring."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import numpy as np
from django.db import transaction
from django.utils.translation import gettext, gettext_noop
from pydantic import ValidationError

from hitl.review.answers import in_form
from hitl.review.classes import add_class, classes_of, find_class
from hitl.review.exporting import PARTICULARS_FILE, Particulars, ParticularsFile
from hitl.review.intake import take_in
from hitl.review.keeping import require_room
from hitl.review.kinds import IMPORTED, Tool, kind_of
from hitl.review.models import Labelled
from hitl.review.samples import Capture
from hitl.review.shapes import MOST_CORNERS, MOST_SHAPES, Shape
from twin.accounts.audit import Actor, actor_name, record
from twin.observations import describe_invalid
from twin.registry.models import Slot
from vision.archives import ZipLimits, unpack_zip
from vision.errors import InputError
from vision.labels import dataset
from vision.labels.reader import find_labels

LIMITS = ZipLimits(files=60_000, file_mb=256, total_mb=4096)
SAME_PX = 0.1  # what a format's rounding may move a corner by


@dataclass
class Imported:
    added: int = 0
    updated: int = 0  # pictures that were there, and took the new labels
    unchanged: int = 0
    kept: int = 0  # pictures that were there with labels of a higher standing
    queued: int = 0  # pictures that came with no labels
    unlisted: int = 0  # pictures that the label files do not mention, which are left out
    left_out: dict[str, int] = field(default_factory=dict)  # boxes of classes that the task does not have
    refused: list[str] = field(default_factory=list)


def import_zip(slot: Slot, file: Path | IO[bytes], name: str, actor: Actor, camera: str = "") -> Imported:
    """Faulty labels refuse the whole ZIP; a faulty picture is refused alone. Importing it again adds nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        try:
            unpack_zip(file, name, folder, LIMITS)
            outcome = _Importer(slot, folder, name, actor, camera).run()
        except InputError as error:
            raise _without(folder, error) from error
    counts = {gettext_noop("added"): (0, outcome.added), gettext_noop("updated"): (0, outcome.updated)}
    record(actor, gettext_noop("Labels imported"), name, counts, slot.workshop)
    if (changed := kind_of(slot.task).on_library_changed) and outcome.added + outcome.updated:
        changed(slot, actor)
    return outcome


class _Importer:
    def __init__(self, slot: Slot, folder: Path, name: str, actor: Actor, camera: str) -> None:
        self.slot, self.kind, self.folder, self.actor, self.camera = slot, kind_of(slot.task), folder, actor, camera
        if not self.kind.takes_pictures:
            raise InputError("This task is not labelled on pictures.")
        self.index = dataset.PictureIndex(folder, confined=True)
        if not self.index.paths:
            raise InputError("%(file)s: holds no JPEG, PNG, BMP, TIFF or WebP picture.", file=name)
        self.labels = find_labels(folder, self.index)
        self.particulars = _read_particulars(folder)
        self.names: dict[str, str] = {}  # the slot's name for each of the set's classes that it has
        self.outcome = Imported()

    def run(self) -> Imported:
        require_room(self.slot.workshop, sum(path.stat().st_size for path in self.index.paths))
        samples = self.labels.samples if self.labels else self._by_folders()
        pictures = {path for path in self.index.paths if not path.parent.name.startswith("Segmentation")}
        self.outcome.unlisted = len(pictures - {sample.path.resolve() for sample in samples})
        with transaction.atomic():
            self._match_classes(samples)
        for sample in samples:
            try:
                capture, corrected = self._capture(sample)
                result = take_in(self.slot, capture, overrule=corrected)[1]
                setattr(self.outcome, result, getattr(self.outcome, result) + 1)
            except InputError as error:
                self.outcome.refused.append(_without(self.folder, error).render(gettext))
        return self.outcome

    def _by_folders(self) -> list[dataset.Sample]:
        """Where a task labels whole pictures, a folder is a class, unless it is the only one and names none."""
        folders = {path.parent.name for path in self.index.paths if path.parent != self.folder}
        known = classes_of(self.slot)
        named = Tool.LABEL in self.kind.tools and (len(folders) > 1 or any(find_class(known, one) for one in folders))
        return [
            dataset.Sample(
                path,
                np.zeros((0, 4)),
                np.zeros(0, int),
                dataset.names_held_out_split(path.parent / "x", self.folder),
                label=path.parent.name if named and path.parent != self.folder else "",
            )
            for path in self.index.paths
        ]

    def _match_classes(self, samples: Sequence[dataset.Sample]) -> None:
        listed = self.labels.classes if self.labels else ()
        used = Counter(listed[number] for sample in samples for number in sample.class_ids.tolist())
        used.update(sample.label for sample in samples if sample.label)
        used.update(one.label for one in self.particulars.values() if one.label)
        known = classes_of(self.slot)
        person = find_class(known, "person")
        # Our own exports bring their unused classes too, so that an empty library gives each the same id.
        for name in dict.fromkeys(name for name in (*listed, *used) if name in used or self.particulars):
            found = find_class(known, name) or (person if name.casefold() in dataset.PERSON_NAMES else None)
            if not found and name.isdecimal() and int(name) < len(known) and all(map(str.isdecimal, listed)):
                found = known[int(name)]  # YOLO labels that came without their list of names
            if found or self.kind.may_add_classes:
                self.names[name] = (found or add_class(self.slot, name, self.actor)).name
            elif used[name]:
                self.outcome.left_out[name] = used[name]
        if used and not used.keys() & self.names.keys():
            raise InputError(
                "None of its classes (%(theirs)s) is one of this task's (%(ours)s).",
                theirs=", ".join(list(used)[:20]),
                ours=", ".join(one.name for one in known if one.offered),
            )

    def _capture(self, sample: dataset.Sample) -> tuple[Capture, bool]:
        """Also whether it was exported from a library, and has since been corrected in another tool."""
        file = sample.path.resolve().relative_to(self.folder).as_posix()
        shapes, known = self._shapes(sample, file), self.particulars.get(sample.path.stem, Particulars())
        label = self.names.get(known.label or sample.label, "") or self._label_from(shapes, sample.path)
        labelled = bool(label) if Tool.LABEL in self.kind.tools else self.labels is not None
        capture = Capture(
            sample.path.read_bytes(),
            camera=known.camera or self.camera,
            taken=known.taken,
            reason=known.reason or IMPORTED,
            name=known.name if sample.path.stem in self.particulars else file,
            label=label,
            shapes=shapes,
            labelled=Labelled.IMPORTED if labelled else Labelled.NOT_YET,
            labelled_by=actor_name(self.actor),
            held_out=sample.held_out,
            pinned=known.pinned,
        )
        own = [in_form(self.kind, one, self.names[one.label]) for one in known.shapes if one.label in self.names]
        exported = sample.path.stem in self.particulars
        if labelled and exported and _same(shapes, [shape for shape in own if not shape.negative]):
            return replace(capture, shapes=own, labelled=known.labelled, labelled_by=known.labelled_by), False
        return replace(capture, shapes=[*shapes, *(shape for shape in own if shape.negative)]), exported

    def _shapes(self, sample: dataset.Sample, file: str) -> list[Shape]:
        if len(sample.xyxy) > MOST_SHAPES:
            raise InputError("%(file)s: it has more than %(limit)s boxes", file=file, limit=MOST_SHAPES)
        shapes = []
        for class_id, (x1, y1, x2, y2), outline in sample.marks():
            if self.labels and (name := self.names.get(self.labels.classes[class_id])):
                polygon = None
                if outline is not None and Tool.POLYGONS in self.kind.tools:
                    polygon = outline[:: -(-len(outline) // MOST_CORNERS)].tolist()
                try:
                    shapes.append(in_form(self.kind, Shape(box=(x1, y1, x2, y2), polygon=polygon), name))
                except ValidationError:
                    raise InputError("%(file)s: one of its boxes is far outside it", file=file) from None
        return shapes

    def _label_from(self, shapes: Sequence[Shape], path: Path) -> str:
        """The class that the file is named for, or else the commonest. No boxes is no evidence that it is good."""
        if Tool.LABEL not in self.kind.tools or not shapes:
            return ""
        names = [name for name, _ in Counter(shape.label for shape in shapes).most_common()]
        return next((name for name in names if path.stem.casefold().startswith(name.casefold())), names[0])


def _same(first: Sequence[Shape], second: Sequence[Shape]) -> bool:
    def alike(one: Shape, other: Shape) -> bool:
        corners, others = (np.ravel(shape.polygon or shape.box) for shape in (one, other))
        return one.label == other.label and len(corners) == len(others) and np.allclose(corners, others, 0, SAME_PX)

    return len(first) == len(second) and all(map(alike, first, second))


def _read_particulars(folder: Path) -> dict[str, Particulars]:
    for file in folder.rglob(PARTICULARS_FILE):
        if file.is_file() and b"workshop-twin-samples" in (text := file.read_bytes()):
            try:
                return ParticularsFile.model_validate_json(text.decode("utf-8-sig", "replace")).samples
            except ValidationError as error:
                raise InputError("%(file)s: %(cause)s", file=file, cause=describe_invalid(error)) from error
    return {}


def _without(folder: Path, error: InputError) -> InputError:
    """The user knows a file by its name in the ZIP, and not by where it was unpacked."""
    fields = {
        name: value.relative_to(folder) if isinstance(value, Path) and value.is_relative_to(folder) else value
        for name, value in error.fields.items()
    }
    return InputError(error.template, **fields)
