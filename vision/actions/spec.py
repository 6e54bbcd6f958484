"""What an action model is made of. Its folder keeps this as ``model.json``."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field, ValidationError

from vision.errors import InputError

SPEC_FILE = "model.json"
NETWORK_FILE = "model.onnx"
ENCODER_FILE = "encoder.onnx"
STEP_S = 0.1  # the network's beat, whatever the camera's frame rate

# The GRU with workpiece attention, and the two baselines: the GRU alone, and a network that sees one frame.
Variant: TypeAlias = Literal["attention", "gru", "frame"]


@dataclass(frozen=True)
class Recipe:
    variant: Variant = "attention"
    hands: bool = False
    encoder: Path | None = None  # a tool model's folder; by default an ImageNet backbone
    cache: Path | None = None  # a folder that keeps the clips' traces between runs
    steps: int | None = None  # by default, as many as the clips' length calls for


class ActionSpec(BaseModel, frozen=True):
    format: int = Field(1, ge=1, le=1)
    variant: Variant
    classes: tuple[str, ...] = Field(min_length=2)  # idle first
    joints: int
    dimensions: int
    from_video: bool  # or else from files of another sensor's joints
    hands: bool = False
    evidence: float = Field(5.0, gt=0)  # the log odds, summed over steps, that a new action must gather
    absent_s: float | None = None  # with no joints for longer than this, the station is idle
    idle_is_marked: bool = False  # the clips' segments named it, rather than leaving gaps

    @classmethod
    def read(cls, folder: Path) -> "ActionSpec":
        try:
            return cls.model_validate_json((folder / SPEC_FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError("%(file)s: not an action model's folder.", file=folder) from error

    def write(self, folder: Path) -> None:
        (folder / SPEC_FILE).write_text(self.model_dump_json(indent=1), "utf-8")
