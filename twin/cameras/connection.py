"""The connection test: a picture from a source, or the reason that there is none."""

import base64

from django.utils.translation import gettext as _
from pydantic import BaseModel

from twin.cameras.health import ADVICE
from twin.cameras.stills import fresh_picture, probed_jpeg
from twin.layout.models import CameraLink
from twin.tracking.health import LARGE_PIXELS
from vision.errors import InputError
from vision.video.addresses import is_recording, scheme_of
from vision.video.sources import probe

FAST_FPS = 16
SMALL_WIDTH = 640


class ConnectionTest(BaseModel):
    problem: str | None = None
    picture: str | None = None  # a data: URL
    image_size: tuple[int, int] | None = None
    summary: str = ""
    advice: list[str] = []


def try_source(source: str, link: CameraLink | None) -> ConnectionTest:
    """``link`` is the camera that the source is meant for, if it exists yet."""
    if link and link.source == source and (link.token or scheme_of(source) == "usb") and (seen := fresh_picture(link)):
        # Its edge holds the device, or is on a network that the server cannot reach.
        return ConnectionTest(picture=_data_url(seen.jpeg), summary=_("Its edge is receiving pictures."))
    if not source or scheme_of(source) == "simulator":
        raise InputError("This camera has no video source to test.")
    found = probe(source)
    width, height = found.size_wh
    facts = {"width": width, "height": height, "rate": f"{found.fps:.0f}", "codec": found.codec.upper()}
    advice = []
    if is_recording(source):
        advice.append(_("This is a recording. It shows the past, and is marked so on the map and in every alarm."))
    elif width * height > LARGE_PIXELS:
        advice.append(_(ADVICE["oversized"]))
    elif found.fps >= FAST_FPS:
        advice.append(_("Every frame sent takes computing. Use a sub-stream with only as many as are to be analysed."))
    if max(width, height) < SMALL_WIDTH:
        advice.append(_("The picture is small, so people far from the camera may be missed."))
    return ConnectionTest(
        picture=_data_url(probed_jpeg(found)),
        image_size=found.size_wh,
        summary=_("It works: %(width)s × %(height)s pixels, %(rate)s frames a second, %(codec)s.") % facts,
        advice=advice,
    )


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
