"""What an inspection model is made of. Its folder keeps this as ``model.json``."""

import json
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from vision.detection.spec import SPEC_FILE
from vision.errors import InputError
from vision.training.budget import REPORT_FILE

SHIPPED_DEFECTS_MODEL = Path(__file__).parent.parent / "weights" / "defects"
FEATURES_FILE = "features.onnx"
FINE_FILE = "fine.onnx"
CLASSES_FILE = "classes.safetensors"
SURFACE_FILE = "surface.safetensors"
BOXES_FOLDER = "boxes"


class InspectionSpec(BaseModel, frozen=True):
    format: int = Field(1, ge=1, le=1)
    tier: Literal["edge", "central"]
    classes: tuple[str, ...] = Field(min_length=1)
    tile_px: int = Field(ge=32)  # about the size of the pictures that it learned from

    @classmethod
    def read(cls, folder: Path, tier: str | None = None) -> "InspectionSpec":
        try:
            spec = cls.model_validate_json((folder / SPEC_FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError("%(file)s: not the folder of an inspection model", file=folder) from error
        if tier == "edge" != spec.tier:
            raise InputError("%(file)s: this is a central model, and an edge model is needed", file=folder)
        if tier == "central" != spec.tier:
            raise InputError("%(file)s: this is an edge model, and a central model is needed", file=folder)
        return spec

    def write(self, folder: Path) -> None:
        (folder / SPEC_FILE).write_text(self.model_dump_json(indent=1), "utf-8")


def read_arrays(file: Path) -> dict[str, np.ndarray]:
    try:
        return load_file(file)
    except (OSError, SafetensorError) as error:
        raise InputError("%(file)s: missing, or damaged", file=file) from error


def write_arrays(file: Path, arrays: dict[str, np.ndarray]) -> None:
    file.write_bytes(save({name: np.array(value, order="C") for name, value in arrays.items()}))


def write_report(folder: Path, report: dict[str, Any]) -> None:
    (folder / REPORT_FILE).write_text(json.dumps(report, indent=1, ensure_ascii=False), "utf-8")
