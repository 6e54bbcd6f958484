"""What is marked on a picture."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from vision.boxes import Detections

MOST_SHAPES = 2000
MOST_CORNERS = 5000
NAME_LENGTH = 100

Pixel = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH, pattern=r"^[^\x00-\x1f]*$")]


class Shape(BaseModel):
    """A box or a polygon, in pixels of the picture."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: Name = Field("", description="The class's name. It may be left out where there is only one class.")
    box: tuple[Pixel, Pixel, Pixel, Pixel] = Field((0, 0, 0, 0), description="x1, y1, x2, y2; a polygon gives its own.")
    polygon: tuple[tuple[Pixel, Pixel], ...] | None = Field(None, min_length=3, max_length=MOST_CORNERS)
    negative: bool = Field(False, description="It looks like its class, and is not.")
    score: float | None = Field(None, ge=0, le=1, description="Of the model that proposed it.")
    focus: bool = Field(False, description="The reviewer is asked about this one.")
    ref: Name = Field("", description="Any mark by which its sender will know it again.")

    @model_validator(mode="before")
    @classmethod
    def bound_the_polygon(cls, given: Any) -> Any:
        try:
            xs, ys = zip(*given["polygon"], strict=True)
            return given | {"box": (min(xs), min(ys), max(xs), max(ys))}
        except (KeyError, TypeError, ValueError):
            return given  # no polygon, or one that its field will refuse

    def within(self, width: int, height: int) -> "Shape | None":
        """The part of it that is in the picture, if any is."""

        def clipped(x: float, y: float) -> tuple[float, float]:
            return round(min(max(x, 0), width), 2), round(min(max(y, 0), height), 2)

        x1, y1, x2, y2 = (*clipped(*self.box[:2]), *clipped(*self.box[2:]))
        polygon = self.polygon and tuple(clipped(*corner) for corner in self.polygon)
        return self.model_copy(update={"box": (x1, y1, x2, y2), "polygon": polygon}) if x2 > x1 and y2 > y1 else None


def shapes_of(detections: Detections, classes: Sequence[str]) -> list[Shape]:
    return [
        Shape(label=classes[class_id], box=(x1, y1, x2, y2), score=score)
        for (x1, y1, x2, y2, score), class_id in zip(detections.rows(), detections.class_ids.tolist(), strict=True)
    ]


def as_json(shapes: Iterable[Shape]) -> list[dict[str, Any]]:
    return [shape.model_dump(mode="json", exclude_defaults=True) for shape in shapes]
