"""What the cameras' API takes."""

import math
from collections.abc import Mapping
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from twin.cameras.addresses import network_source
from twin.cameras.edges import other_edges
from twin.layout.models import Workshop
from twin.plan.cameras import MOST_POINTS, PointsCalibration
from vision.calibration import FEWEST_POINTS, HEIGHTS_M
from vision.errors import InputError
from vision.video.addresses import scheme_of

Fields = dict[str, Any]
Body = serializers.Serializer[Any]


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


def _within(low: float, high: float, message: Promise, **options: Any) -> Number:
    messages: dict[str, Any] = dict.fromkeys(("invalid", "min_value", "max_value"), message)
    return Number(min_value=low, max_value=high, error_messages=messages, **options)


def _two(child: serializers.Field[Any, Any, Any, Any], **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, min_length=2, max_length=2, **options)


def _image_size(**options: Any) -> serializers.ListField:
    return _two(serializers.IntegerField(min_value=16, max_value=100_000), **options)


class CameraSource(Body):
    kind = serializers.ChoiceField(["network", "usb", "video", "external"])
    url = serializers.CharField(max_length=2000, required=False, help_text="For `network`.")
    user = serializers.CharField(max_length=200, required=False, allow_blank=True)
    password = serializers.CharField(
        max_length=200,
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Left out, the stored one is kept while the host and port stay the same.",
    )
    usb = serializers.IntegerField(min_value=0, max_value=999, required=False)
    video = serializers.UUIDField(required=False, allow_null=True, help_text="A finished upload.")


def source_from(fields: Mapping[str, Any], workshop: Workshop, stored: str) -> str:
    """Never a path that the caller wrote: a file can be named only by its upload."""
    match fields.get("kind"):
        case "network":
            return network_source(fields.get("url", ""), fields.get("user", ""), fields.get("password", ""), stored)
        case "usb":
            return f"usb:{fields.get('usb', 0)}"
        case "external":
            return ""
        case "video":
            key = fields.get("video")
            if key and (video := workshop.videos.filter(pk=key, ready=True).first()):
                return str(video.path)
            if key is None and stored and not scheme_of(stored):
                return stored
            raise InputError("Upload a video first.")
    raise InputError("Say what kind of source it is.")


class CameraChange(Body):
    name = serializers.CharField(max_length=100)
    fps = _within(0.5, 60, _("Frames a second must be a number from 0.5 to 60."), required=False)
    source = CameraSource()  # type: ignore[assignment]
    counts_people = serializers.BooleanField(
        required=False, help_text="False for a station's camera, which needs no calibration and covers no zone."
    )
    edge = serializers.PrimaryKeyRelatedField(
        queryset=other_edges(), required=False, allow_null=True, help_text="An edge token's id; null for this server."
    )


class NewCamera(CameraChange):
    slug = serializers.RegexField(r"^[-a-zA-Z0-9_]{1,50}$", required=False)
    image_size = _image_size(required=False)


class SourceToTest(Body):
    source = CameraSource(required=False)  # type: ignore[assignment]
    camera = serializers.SlugField(
        required=False, help_text="Its source, or its password, is used where none is given."
    )


class NewVideo(Body):
    name = serializers.CharField(max_length=255)
    size = serializers.IntegerField(min_value=0, help_text="In bytes.")


class NewStill(Body):
    photo = serializers.FileField(required=False, help_text="Left out, a picture is taken from the camera.")


class MarkedSpot(Body):
    pixel = _two(Number(min_value=-1e6, max_value=1e6))
    floor = _two(Number(min_value=-1e7, max_value=1e7))


class MarkedSpots(Body):
    points = serializers.ListField(child=MarkedSpot(), max_length=MOST_POINTS)
    image_size = _image_size()
    height_m = _within(
        *HEIGHTS_M,
        _("The mounting height must be a number of metres, from 0.3 to 150."),
        required=False,
        allow_null=True,
    )


class CalibrationChange(MarkedSpots):
    points = serializers.ListField(
        child=MarkedSpot(), max_length=MOST_POINTS, required=False, help_text="Left out, the calibration is kept."
    )
    image_size = _image_size(required=False, help_text="By default the still's, or else the camera's.")
    still = serializers.SlugField(required=False, help_text="The version of the still to keep as the reference.")


class SeenPeople(Body):
    boxes = serializers.ListField(
        child=serializers.ListField(child=Number(min_value=-1e6, max_value=1e6), min_length=5, max_length=5),
        max_length=500,
        help_text="x1, y1, x2, y2 and score, from some seconds of the camera's pictures.",
    )
    image_size = _image_size()
    still = serializers.SlugField(required=False, help_text="The version of the still to keep as the reference.")


def points_from(fields: Mapping[str, Any]) -> PointsCalibration:
    if len(fields["points"]) < FEWEST_POINTS:
        raise InputError("At least four point pairs are needed.")
    return PointsCalibration(points=fields["points"], height_m=fields.get("height_m"))
