"""Cameras and their calibrations."""

from functools import lru_cache
from operator import not_
from typing import Annotated, Any, Self, TypeAlias

from pydantic import Discriminator, Field, Tag, model_validator

from twin.plan.shapes import Named, Point, Value
from vision.calibration import Calibration, check_lens, solve
from vision.camera import CameraModel
from vision.errors import InputError

Triple = tuple[float, float, float]
Pixels: TypeAlias = Annotated[int, Field(gt=0, le=100_000)]
MOST_POINTS = 500


class LensCalibration(Value):
    """OpenCV's parameters; rotation (Rodrigues) and translation take the world to the camera."""

    matrix: tuple[Triple, Triple, Triple]
    distortion: tuple[float, ...] = Field(default=(), max_length=14)
    rotation: Triple
    translation: Triple
    estimated: bool = Field(default=False, exclude_if=not_)  # from people's sizes, with nothing measured


class PointPair(Value):
    pixel: tuple[float, float]
    floor: Point


class PointsCalibration(Value):
    points: tuple[PointPair, ...] = Field(min_length=4, max_length=MOST_POINTS)
    height_m: float | None = Field(default=None, ge=0.3, le=150)  # the mounting height, where someone measured it


def _form(calibration: Any) -> str:
    """Choosing the form first keeps the other form's missing fields out of an error."""
    has_points = "points" in calibration if isinstance(calibration, dict) else hasattr(calibration, "points")
    return "by points" if has_points else "by lens"


AnyCalibration: TypeAlias = Annotated[
    Annotated[LensCalibration, Tag("by lens")] | Annotated[PointsCalibration, Tag("by points")], Discriminator(_form)
]


class Camera(Named):
    image_size: tuple[Pixels, Pixels]
    fps: float = Field(default=5.0, gt=0, le=60)
    calibration: AnyCalibration | None = None
    source: str | None = Field(default=None, repr=False)  # only in a workshop file: it may hold a password
    recording: bool = False  # the source is a file, not a live camera
    counts_people: bool = True  # false for one that only watches a station: it is no evidence for any zone

    def model(self) -> CameraModel | None:
        """The same object for as long as the calibration stays the same. None for a camera that places no one."""
        return _model(self.calibration, self.image_size) if self.calibration and self.counts_people else None

    @property
    def needs_calibration(self) -> bool:
        return self.counts_people and self.calibration is None

    @property
    def estimated(self) -> bool:
        return isinstance(self.calibration, LensCalibration) and self.calibration.estimated

    @model_validator(mode="after")
    def _calibration_is_sound(self) -> Self:
        try:
            self.model()
        except InputError as error:
            raise InputError("Camera %(camera)s: %(cause)s", camera=self.slug, cause=error) from error
        return self


@lru_cache(maxsize=4096)
def solve_points(calibration: PointsCalibration, image_size: tuple[int, int]) -> Calibration:
    pixels, floor = [pair.pixel for pair in calibration.points], [pair.floor for pair in calibration.points]
    return solve(pixels, floor, image_size, calibration.height_m)


@lru_cache(maxsize=4096)
def _model(calibration: LensCalibration | PointsCalibration, image_size: tuple[int, int]) -> CameraModel:
    if isinstance(calibration, PointsCalibration):
        return solve_points(calibration, image_size).model
    (focal_x, _, _), (below, focal_y, _), last_row = calibration.matrix
    if min(focal_x, focal_y) <= 0 or below or last_row != (0, 0, 1):
        raise InputError("The matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above zero.")
    model = CameraModel(
        calibration.matrix, calibration.distortion, calibration.rotation, calibration.translation, image_size
    )
    check_lens(model)
    return model
