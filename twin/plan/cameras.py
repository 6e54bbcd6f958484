"""Cameras and their calibrations."""

from pydantic import Field, PositiveInt

from twin.plan.shapes import Named, Point, Value

Triple = tuple[float, float, float]


class LensCalibration(Value):
    """OpenCV's parameters; rotation (Rodrigues) and translation take the world to the camera."""

    matrix: tuple[Triple, Triple, Triple]
    distortion: tuple[float, ...] = ()
    rotation: Triple
    translation: Triple


class PointPair(Value):
    pixel: tuple[float, float]
    floor: Point


class PointsCalibration(Value):
    points: tuple[PointPair, ...] = Field(min_length=4, max_length=500)


class Camera(Named):
    image_size: tuple[PositiveInt, PositiveInt]
    fps: float = Field(default=5.0, gt=0, le=60)
    calibration: LensCalibration | PointsCalibration | None = None
    source: str | None = Field(default=None, repr=False)  # only in a workshop file: it may hold a password
    recording: bool = False  # the source is a file, not a live camera
