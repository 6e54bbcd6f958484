"""Samples as a ZIP that other tools read. What their formats cannot hold goes into a file of our own beside it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath
from typing import Literal

from django.utils.text import slugify
from pydantic import AwareDatetime, BaseModel, Field

from hitl.review.datasets import as_dataset
from hitl.review.models import Labelled, Sample
from hitl.review.shapes import MOST_SHAPES, Name, Shape
from twin.registry.models import Slot
from vision.errors import InputError
from vision.labels.writer import FORMATS, zipped

PARTICULARS_FILE = "samples.json"
TEXT = r"^[^\x00]*$"


class Particulars(BaseModel):
    name: str = Field("", pattern=TEXT)
    camera: str = Field("", pattern=TEXT)
    taken: AwareDatetime | None = None
    reason: str = Field("", max_length=30, pattern=TEXT)
    pinned: bool = False
    labelled: Labelled = Labelled.IMPORTED
    labelled_by: str = Field("", pattern=TEXT)
    label: Name = ""
    shapes: list[Shape] = Field([], max_length=MOST_SHAPES)


class ParticularsFile(BaseModel):
    format: Literal["workshop-twin-samples"]
    samples: dict[str, Particulars]  # by the picture's name, less its extension


def export_zip(slot: Slot, samples: Iterable[Sample], form: str) -> Iterator[bytes]:
    """Pass only labelled samples: to other tools, a picture with no boxes shows nothing."""
    rows = {f"{row.pk:06}-{_word(row)}": row for row in samples if row.path.is_file()}
    if not rows:
        raise InputError("There are no labelled samples to export.")
    dataset = as_dataset(slot, rows.values())
    particulars = ParticularsFile(
        format="workshop-twin-samples",
        samples={stem: Particulars.model_validate(row, from_attributes=True) for stem, row in rows.items()},
    )
    own = (PARTICULARS_FILE, particulars.model_dump_json(exclude_defaults=True).encode())
    return zipped(chain([own], FORMATS[form](dict(zip(rows, dataset.samples, strict=True)), dataset.classes)))


def _word(row: Sample) -> str:
    return slugify(PurePosixPath(row.name).stem or row.camera, allow_unicode=True)[:60] or "sample"
