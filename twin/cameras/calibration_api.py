"""The API for calibrating a camera, and for the pictures on which that is done."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from shapely import Polygon

from twin.accounts.callers import may
from twin.accounts.roles import Role
from twin.cameras import serializers
from twin.cameras.api import CameraView
from twin.cameras.assessment import Assessment, assess
from twin.cameras.edits import calibrate, camera_or_404, confirm_view
from twin.cameras.estimation import estimate, may_estimate
from twin.cameras.models import Still
from twin.cameras.overlay import Overlay, overlay
from twin.cameras.serializers import points_from
from twin.cameras.stills import reference_of, take_still, upload_still
from twin.layout.edges import cameras_open_to
from twin.layout.models import CameraLink, Workshop
from twin.layout.plans import workshop_or_404
from twin.plan.cameras import PointPair, PointsCalibration, solve_points
from twin.validation import validated
from vision.errors import InputError

JPEG = {(200, "image/jpeg"): OpenApiTypes.BINARY}


class StillPicture(BaseModel):
    version: str
    url: str
    image_size: tuple[int, int]  # points are marked in these pixels, whatever the size of the JPEG


class CalibrationTrial(BaseModel):
    problem: str | None = None
    assessment: Assessment | None = None
    overlay: Overlay | None = None


class StoredCalibration(BaseModel):
    image_size: tuple[int, int]
    points: tuple[PointPair, ...] = ()
    height_m: float | None = None
    assessment: Assessment | None = None
    overlay: Overlay | None
    reference: StillPicture | None


class CalibrationTrials(CameraView):
    @extend_schema(request=serializers.MarkedSpots, responses=CalibrationTrial)
    def post(self, request: Request, workshop: str) -> Response:
        """Solve a camera from point pairs without storing anything. The answer holds the fit, or the `problem`."""
        plan = workshop_or_404(workshop).plan
        try:
            fields = validated(serializers.MarkedSpots, request)
            points, size = points_from(fields), tuple(fields["image_size"])
            model = solve_points(points, size).model
            trial = CalibrationTrial(assessment=assess(points, size), overlay=overlay(plan, model))
        except InputError as error:
            trial = CalibrationTrial(problem=error.render(gettext))
        return Response(trial.model_dump())


class CameraCalibration(CameraView):
    @extend_schema(responses=StoredCalibration)
    def get(self, request: Request, workshop: str, camera: str) -> Response:
        """Its points and their fit. A calibration given as lens parameters has only the overlay."""
        return _calibration(workshop_or_404(workshop), camera)

    @extend_schema(request=serializers.CalibrationChange, responses=StoredCalibration)
    def put(self, request: Request, workshop: str, camera: str) -> Response:
        """Calibrate by point pairs, or keep the calibration and give it a new reference picture."""
        stored = workshop_or_404(workshop)
        current, link = camera_or_404(stored, camera)
        fields = validated(serializers.CalibrationChange, request)
        still = _named_still(link, fields)
        if "points" in fields:
            width, height = fields.get("image_size") or (still or current).image_size
            calibrate(stored, camera, points_from(fields), (width, height), still, request.user)
        elif still:
            confirm_view(stored, camera, still, request.user)
        else:
            raise InputError("At least four point pairs are needed.")
        return _calibration(stored, camera)


class EstimatedCalibration(CameraView):
    @extend_schema(request=serializers.SeenPeople, responses=StoredCalibration)
    def post(self, request: Request, workshop: str, camera: str) -> Response:
        """Calibrate roughly from the sizes of standing people. Only for the one camera of a bare floor."""
        stored = workshop_or_404(workshop)
        _, link = camera_or_404(stored, camera)
        fields = validated(serializers.SeenPeople, request)
        if not may_estimate(stored.plan, camera):
            raise InputError("An estimate would not line up with what is on the plan. Mark spots instead.")
        (width, height), centre = fields["image_size"], Polygon(stored.plan.floor).centroid
        found = estimate(fields["boxes"], (width, height), (centre.x, centre.y))
        calibrate(stored, camera, found, (width, height), _named_still(link, fields), request.user)
        return _calibration(stored, camera)


class Stills(CameraView):
    max_body_mb = 40

    @extend_schema(request={"multipart/form-data": serializers.NewStill}, responses={201: StillPicture})
    def post(self, request: Request, workshop: str, camera: str) -> Response:
        """Take or upload a picture to calibrate on."""
        found = camera_or_404(workshop_or_404(workshop), camera)
        photo = validated(serializers.NewStill, request).get("photo")
        still = upload_still(*found, photo) if photo else take_still(*found)
        return Response(_picture(still, workshop, camera).model_dump(), status=201)


class OneStill(CameraView):
    read_role = Role.SAFETY

    @extend_schema(responses=JPEG)
    def get(self, request: Request, workshop: str, camera: str, version: str) -> HttpResponse:
        """The picture itself."""
        still = get_object_or_404(Still, link__workshop__slug=workshop, link__slug=camera, version=version)
        return HttpResponse(bytes(still.jpeg), "image/jpeg")


class Reference(CameraView):
    read_role = (Role.EDGE, Role.SAFETY)

    @extend_schema(responses=JPEG)
    def get(self, request: Request, workshop: str, camera: str) -> HttpResponse:
        """The picture taken at calibration, by which the camera's edge notices that it has moved."""
        stored = workshop_or_404(workshop)
        _, link = camera_or_404(stored, camera)
        still = reference_of(link)
        if still is None or not (may(request.user, Role.SAFETY) or camera in cameras_open_to(request.user, stored)):
            raise Http404
        return HttpResponse(bytes(still.jpeg), "image/jpeg")


def _named_still(link: CameraLink, fields: serializers.Fields) -> Still | None:
    still = link.stills.defer("jpeg").filter(version=fields.get("still", "")).first()
    if "still" in fields and still is None:
        raise InputError("That picture is no longer stored. Take a new one, and save again.")
    return still


def _picture(still: Still, workshop: str, camera: str) -> StillPicture:
    url = reverse("api-still", args=[workshop, camera, still.version])
    return StillPicture(version=still.version, url=url, image_size=still.image_size)


def _calibration(workshop: Workshop, slug: str) -> Response:
    camera, link = camera_or_404(workshop, slug)
    model, points, reference = camera.model(), camera.calibration, reference_of(link)
    answer = StoredCalibration(
        image_size=camera.image_size,
        overlay=overlay(workshop.plan, model) if model else None,
        reference=_picture(reference, workshop.slug, slug) if reference else None,
    )
    if isinstance(points, PointsCalibration):
        answer.points, answer.height_m = points.points, points.height_m
        answer.assessment = assess(points, camera.image_size)
    return Response(answer.model_dump())
