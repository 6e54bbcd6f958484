"""What one camera saw at one moment, and files of such observations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from vision.errors import InputError
from vision.invalid import cause_of

MAX_BOXES = 2000
MAX_LINE_BYTES = 1 << 20

Pixels: TypeAlias = Annotated[float, Field(ge=-1e6, le=1e6)]
Side: TypeAlias = Annotated[int, Field(gt=0, le=100_000)]
Box: TypeAlias = tuple[Pixels, Pixels, Pixels, Pixels, Annotated[float, Field(ge=0, le=1)]]
EdgeStatus: TypeAlias = Literal["ok", "frozen", "dark", "blocked", "moved", "offline"]


class Problem(BaseModel):
    """An ``InputError`` on the wire, so that each reader gets it in their own language."""

    template: str = Field(max_length=1000)
    fields: dict[str, Annotated[str, Field(max_length=2000)] | int | float] = Field(default_factory=dict, max_length=20)


class Observation(BaseModel):
    """No boxes means "looked, saw no one". Only the status ``ok`` is evidence. Other keys are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    camera: str = Field(min_length=1, max_length=255)
    time: float = Field(ge=0, le=1e11)
    boxes: list[Box] = Field(default_factory=list, max_length=MAX_BOXES)  # x1, y1, x2, y2, score
    image_size: tuple[Side, Side] | None = None  # when not the calibrated one
    status: EdgeStatus = "ok"
    dropped: int = Field(default=0, ge=0, le=10**9)  # frames skipped since the last observation
    problem: Problem | None = None

    @field_validator("boxes")
    @classmethod
    def _corners_in_order(cls, boxes: list[Box]) -> list[Box]:
        if any(x2 < x1 or y2 < y1 for x1, y1, x2, y2, _ in boxes):
            raise ValueError(InputError("a box must be [x1, y1, x2, y2, score] with x1 ≤ x2 and y1 ≤ y2"))
        # Shares of the picture would be boxes too small for anyone, and so read as an empty room.
        if boxes and all(max(x2, y2) <= 1 and 0 < x2 * y2 < 1 for _, _, x2, y2, _ in boxes):
            raise ValueError(InputError("a box must be in pixels, not in shares of the picture"))
        return boxes

    @model_validator(mode="after")
    def _says_what_it_saw(self) -> Self:
        # A misspelt key must not read as an empty room.
        if self.status == "ok" and "boxes" not in self.model_fields_set:
            raise ValueError(InputError("boxes is missing (an empty list means that no one was seen)"))
        return self


def describe_invalid(error: ValidationError) -> InputError:
    """The first fault of an observation in one line, such as ``time: a value is needed``."""
    fault = error.errors(include_url=False, include_input=False)[0]
    where, why = ".".join(map(str, fault["loc"])), cause_of(fault)
    if fault["loc"][:1] == ("boxes",) and fault["type"] in ("missing", "too_long", "tuple_type") and fault["loc"][1:]:
        where, why = f"boxes.{fault['loc'][1]}", InputError("a box must be [x1, y1, x2, y2, score]")
    return InputError("%(where)s: %(cause)s", where=where, cause=why) if where else why


def read_observations(path: Path) -> Iterator[tuple[int, Observation]]:
    """Each observation of a JSON Lines file, with its line number."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), start=1):
                if text := line.removeprefix(b"\xef\xbb\xbf").strip():
                    yield number, _parse(text, path, number, too_long=len(line) > MAX_LINE_BYTES)
    except OSError as error:
        raise InputError("%(file)s cannot be read: %(why)s", file=path, why=error.strerror) from error


def _parse(text: bytes, path: Path, number: int, *, too_long: bool) -> Observation:
    if too_long:
        raise InputError(
            "%(file)s, line %(line)s: longer than 1 MB; expected one observation a line.", file=path, line=number
        )
    try:
        return Observation.model_validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise InputError(
                "%(file)s, line %(line)s: not valid JSON; expected one observation a line, in UTF-8.",
                file=path,
                line=number,
            ) from error
        raise InputError(
            "%(file)s, line %(line)s: %(why)s", file=path, line=number, why=describe_invalid(error)
        ) from error
