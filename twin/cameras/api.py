"""The API for cameras, their sources and their coverage."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.callers import may
from twin.accounts.roles import Needed, Role
from twin.cameras import serializers
from twin.cameras.blindspots import BlindSpots, blind_spots
from twin.cameras.connection import ConnectionTest, try_source
from twin.cameras.edges import edge_of
from twin.cameras.edits import add_camera, camera_or_404, change_camera, remove_camera
from twin.cameras.health import HealthReport, health_reports
from twin.cameras.listing import ListedCamera, describe, list_cameras
from twin.cameras.models import Video
from twin.cameras.serializers import source_from
from twin.cameras.videos import add_part, begin_upload
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.validation import validated
from vision.errors import InputError

UPLOADERS = (Role.SAFETY, Role.QUALITY)  # both teach workstations from videos


class ListedCameras(RootModel[list[ListedCamera]]):
    pass


class HealthReports(RootModel[dict[str, HealthReport]]):
    pass


class Upload(BaseModel):
    id: UUID
    received: int
    ready: bool


@extend_schema(tags=["cameras"])
class CameraView(RoleView):
    read_role: Needed = Role.VIEWER
    write_role: Needed = Role.SAFETY
    max_body_mb = 1


class Cameras(CameraView):
    @extend_schema(operation_id="cameras_list", responses=ListedCameras)
    def get(self, request: Request, workshop: str) -> Response:
        """Every camera. Addresses are given to safety staff only, and passwords to no one."""
        cameras = list_cameras(workshop_or_404(workshop), addresses=may(request.user, Role.SAFETY))
        return Response(ListedCameras(cameras).model_dump())

    @extend_schema(request=serializers.NewCamera, responses={201: ListedCamera})
    def post(self, request: Request, workshop: str) -> Response:
        """Add a camera. Its source is not tried: see `connection-tests/`."""
        stored, fields = workshop_or_404(workshop), validated(serializers.NewCamera, request)
        edge, fields["source"] = fields.pop("edge", None), source_from(fields["source"], stored, "")
        return _camera(request, stored, add_camera(stored, fields, edge, request.user), status=201)


class OneCamera(CameraView):
    @extend_schema(responses=ListedCamera)
    def get(self, request: Request, workshop: str, camera: str) -> Response:
        """One camera."""
        return _camera(request, workshop_or_404(workshop), camera)

    @extend_schema(request=serializers.CameraChange, responses=ListedCamera)
    def patch(self, request: Request, workshop: str, camera: str) -> Response:
        """Change its name, purpose, rate, source or edge. Its calibration stays, at any resolution."""
        stored = workshop_or_404(workshop)
        _, link = camera_or_404(stored, camera)
        fields = validated(serializers.CameraChange, request, partial=True)
        if "source" in fields:
            fields["source"] = source_from(fields["source"], stored, link.source)
        edge = fields.pop("edge", edge_of(link))
        change_camera(stored, camera, fields, edge, request.user)
        return _camera(request, stored, camera)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, camera: str) -> Response:
        """Remove the camera, with its uploaded video and its pictures."""
        remove_camera(workshop_or_404(workshop), camera, request.user)
        return Response(status=204)


class Health(CameraView):
    @extend_schema(responses=HealthReports)
    def get(self, request: Request, workshop: str) -> Response:
        """Each camera's health, with what to do about it."""
        return Response(HealthReports(health_reports(workshop_or_404(workshop))).model_dump())


class ConnectionTests(CameraView):
    @extend_schema(request=serializers.SourceToTest, responses=ConnectionTest)
    def post(self, request: Request, workshop: str) -> Response:
        """Try a source from the server. The answer holds a picture, or the `problem`."""
        stored, fields = workshop_or_404(workshop), validated(serializers.SourceToTest, request)
        link = camera_or_404(stored, fields["camera"])[1] if "camera" in fields else None
        source = link.source if link else ""
        try:
            result = try_source(source_from(fields["source"], stored, source) if "source" in fields else source, link)
        except InputError as error:
            result = ConnectionTest(problem=error.render(gettext))
        return Response(result.model_dump())


class Videos(CameraView):
    write_role = UPLOADERS

    @extend_schema(request=serializers.NewVideo, responses={201: Upload})
    def post(self, request: Request, workshop: str) -> Response:
        """Announce a video, whose bytes then follow in parts. One that no camera uses is deleted after a day."""
        return _upload(begin_upload(workshop_or_404(workshop), **validated(serializers.NewVideo, request)), status=201)


class VideoParts(CameraView):
    write_role = UPLOADERS
    max_body_mb = 32

    @extend_schema(
        parameters=[OpenApiParameter("offset", int, description="Where in the file this part begins.")],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=Upload,
    )
    def put(self, request: Request, workshop: str, video: UUID) -> Response:
        """The next part, of at most 32 MB. With the last one, a file that is no video is refused."""
        upload = get_object_or_404(Video, workshop__slug=workshop, pk=video)
        offset = request.query_params.get("offset", "0")
        if not (offset.isdecimal() and len(offset) < 20):
            raise InputError("The offset must be a number of bytes.")
        add_part(upload, int(offset), request.body)
        return _upload(upload)


class FloorCoverage(CameraView):
    @extend_schema(
        parameters=[OpenApiParameter("without", str, many=True, description="A camera to leave out.")],
        responses=BlindSpots,
    )
    def get(self, request: Request, workshop: str) -> Response:
        """What the calibrated cameras cannot see, of the floor and of each zone."""
        spots = blind_spots(workshop_or_404(workshop).plan, set(request.query_params.getlist("without")))
        return Response(spots.model_dump())


def _camera(request: Request, workshop: Workshop, slug: str, status: int = 200) -> Response:
    camera = describe(*camera_or_404(workshop, slug), addresses=may(request.user, Role.SAFETY))
    return Response(camera.model_dump(), status)


def _upload(video: Video, status: int = 200) -> Response:
    return Response(Upload(id=video.id, received=video.received, ready=video.ready).model_dump(), status)
