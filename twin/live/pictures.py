"""The API for each camera's newest picture."""

import json
import time
from io import BytesIO

from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from PIL import Image
from pydantic import ValidationError
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.edges import cameras_open_to
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.live.api import SENT_AT, header_time, redis_needed
from twin.live.cameras import Picture, keep_picture, latest_picture, sender_clock, want_pictures
from twin.observations import Observation, describe_invalid
from twin.plan.files import decode
from vision.errors import InputError

SHOWN_FROM_SCORE = 0.3  # the tracker can use fainter boxes, but to the eye they are clutter
MOST_PIXELS = 40_000_000
HEADERS = (
    ("X-Boxes", str, "A JSON list of `[x1, y1, x2, y2, score]`, in this picture's pixels."),
    ("X-Time", float, "When it was taken."),
    ("X-Status", str, "The status of its observation."),
)


@extend_schema(tags=["cameras"])
class NewestPicture(RoleView):
    read_role, write_role = Role.VIEWER, Role.EDGE
    max_body_mb = 8
    unix_times_only = True

    @extend_schema(
        parameters=[OpenApiParameter(n, kind, "header", description=text, response=[200]) for n, kind, text in HEADERS],
        responses={(200, "image/jpeg"): OpenApiTypes.BINARY, 204: None},
    )
    def get(self, request: Request, workshop: str, camera: str) -> HttpResponse:
        """The newest picture, or 204 while there is none. Asking makes the edge send every frame for a while."""
        _workshop_with(workshop, camera)
        want_pictures(workshop, camera)
        picture = latest_picture(workshop, camera)
        if picture is None:
            return HttpResponse(status=204)
        boxes = [[*map(round, box[:4]), round(box[4], 2)] for box in picture.boxes if box[4] >= SHOWN_FROM_SCORE]
        headers = {
            "X-Boxes": json.dumps(boxes, separators=(",", ":")),
            "X-Time": f"{picture.time:.3f}",
            "X-Status": picture.status,
        }
        return HttpResponse(picture.jpeg, "image/jpeg", headers=headers)

    @extend_schema(
        parameters=[SENT_AT, *(OpenApiParameter(n, kind, "header", description=text) for n, kind, text in HEADERS)],
        request={"image/jpeg": OpenApiTypes.BINARY},
        responses={204: None},
    )
    def put(self, request: Request, workshop: str, camera: str) -> Response:
        """A picture for people to look at and for alarms' evidence. It is in memory until the next, or a day."""
        now = time.time()
        if camera not in cameras_open_to(request.user, workshop):
            _workshop_with(workshop, camera)
            raise PermissionDenied
        taken, sent_at = header_time(request, "X-Time"), header_time(request, "X-Sent-At")
        if taken is not None and sent_at is not None:
            taken += sender_clock(workshop, camera).offset_s(sent_at, now)
        seen = {
            "camera": camera,
            "time": now,
            "boxes": decode(request.headers.get("X-Boxes", "[]").encode()),
            "status": request.headers.get("X-Status", "ok"),
        }
        try:
            observation = Observation.model_validate(seen)
        except ValidationError as error:
            raise InputError("The picture's headers are not valid: %(why)s", why=describe_invalid(error)) from error
        jpeg, searched = request.body, "X-Boxes" in request.headers
        picture = Picture(jpeg, _size(jpeg), observation.boxes, min(taken or now, now), observation.status, searched)
        with redis_needed():
            keep_picture(workshop, camera, picture)
        return Response(status=204)


def _workshop_with(slug: str, camera: str) -> Workshop:
    workshop = workshop_or_404(slug)
    if workshop.plan.camera(camera) is None:
        raise Http404
    return workshop


def _size(jpeg: bytes) -> tuple[int, int]:
    """From its header, without decoding it."""
    try:
        width, height = Image.open(BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError("The picture is not a JPEG.") from error
    if width * height > MOST_PIXELS:
        raise InputError("The picture has more than %(limit)s million pixels.", limit=MOST_PIXELS // 10**6)
    return width, height
