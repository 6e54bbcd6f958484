"""What a detector is made of. A model folder keeps this as ``model.json``."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from vision.errors import InputError

SPEC_FILE = "model.json"
ONNX_FILE = "model.onnx"
WEIGHTS_FILE = "model.safetensors"
COARSEST_STRIDE = 32
PEOPLE_INPUT_PIXELS = 448 * 352


class Architecture(BaseModel, frozen=True):
    backbone: str = "mobilenetv3_large_100.ra_in1k"  # any timm model with features at strides 4 to 32
    squeeze_excite: bool = True
    dense: bool = False  # dense blocks on the two finest levels
    merges: int = Field(2, ge=0, le=3)
    width: int = Field(64, ge=16, le=512)

    @property
    def strides(self) -> list[int]:
        return [COARSEST_STRIDE >> level for level in range(self.merges, -1, -1)]


class Foreign(BaseModel, frozen=True):
    """How to feed a YOLO-format graph that was made elsewhere, and read its output."""

    input_wh: tuple[int, int]
    layout: Literal["columns", "objectness", "finished"]
    person: int  # the class id


class DetectorSpec(BaseModel, frozen=True):
    format: int = Field(1, ge=1, le=1)
    architecture: Architecture
    classes: tuple[str, ...]
    anchors_wh: list[list[list[float]]]  # level, anchor, (width, height), in input pixels
    input_pixels: int = Field(PEOPLE_INPUT_PIXELS, ge=64 * 64)  # every picture is scaled to about this area
    min_score: float = Field(0.5, ge=0, le=1)  # from where a box counts, for those who decide frame by frame
    foreign: Foreign | None = None

    @classmethod
    def read(cls, folder: Path) -> "DetectorSpec":
        try:
            return cls.model_validate_json((folder / SPEC_FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError("%(file)s: not a model folder (it needs a valid model.json)", file=folder) from error

    def write(self, folder: Path) -> None:
        (folder / SPEC_FILE).write_text(self.model_dump_json(indent=1), "utf-8")
