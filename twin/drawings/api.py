"""Files become parts of a drawing, which change nothing until the drawing is saved."""

from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic_core import to_jsonable_python
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.drawings import serializers
from twin.drawings.conversion import convert
from twin.drawings.dxf import read_dxf
from twin.drawings.geojson import export_zones, import_zones
from twin.drawings.gltf import check_model
from twin.drawings.isolation import isolated
from twin.drawings.layers import METRES, Layer
from twin.drawings.pictures import read_picture
from twin.drawings.saving import Conflicting, save_drawing
from twin.layout.assets import MAX_ASSET_MB, store_asset
from twin.layout.plans import workshop_or_404
from twin.plan.files import parse_plan
from twin.plan.shapes import Backdrop
from twin.validation import validated
from vision.errors import InputError


class EditingView(RoleView):
    write_role = Role.SAFETY
    max_body_mb: float | None = MAX_ASSET_MB


class UploadView(EditingView):
    parser_classes = [MultiPartParser]


class DrawingView(EditingView):
    read_role = Role.SAFETY

    @extend_schema(parameters=[serializers.VersionSerializer], responses=serializers.SavedSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        """The plan to edit: its newest version, or an earlier one."""
        stored, wanted = workshop_or_404(workshop), validated(serializers.VersionSerializer, request)
        version = get_object_or_404(stored.versions, number=wanted.get("version", stored.version))
        return Response({"version": version.number, "plan": version.plan.model_dump(mode="json")})

    @extend_schema(
        request=serializers.SaveSerializer,
        responses={200: serializers.SavedSerializer, 409: serializers.ConflictsSerializer},
    )
    def patch(self, request: Request, workshop: str) -> Response:
        """Save changes to the floor plan. They are merged with those that others have made since `base_version`."""
        stored = workshop_or_404(workshop)
        try:
            merged = save_drawing(stored, actor=request.user, **validated(serializers.SaveSerializer, request))
        except Conflicting as error:
            conflicts = [conflict._asdict() for conflict in error.conflicts]
            detail = _("Someone else has changed the same things.")
            return Response({"detail": detail, "version": error.version, "conflicts": conflicts}, 409)
        return Response({"version": stored.version, "plan": stored.plan.model_dump(mode="json"), "merged": merged})


class DxfView(UploadView):
    @extend_schema(request=serializers.UploadSerializer, responses=serializers.SketchSerializer)
    def post(self, request: Request, workshop: str) -> Response:
        """Read a DXF drawing's layers, with a guess at its unit and at what each layer shows."""
        workshop_or_404(workshop)
        data = validated(serializers.UploadSerializer, request)["file"].read()
        if data.startswith(b"AC10"):
            raise InputError("This is a DWG drawing. Open it in your CAD program and save it as DXF.")
        return Response(serializers.SketchSerializer(isolated(read_dxf, data)).data)


class LayersView(EditingView):
    @extend_schema(request=serializers.SketchSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, workshop: str) -> Response:
        """Turn a drawing's layers into a floor, walls, a backdrop, and the outlines of machines and zones."""
        slug, given = workshop_or_404(workshop).slug, validated(serializers.SketchSerializer, request)
        layers = [Layer(**layer) for layer in given["layers"]]
        found = isolated(convert, layers, METRES[given["unit"]], given["wall_height_m"])
        backdrop = None
        if picture := found.picture:
            backdrop = Backdrop(asset=store_asset(slug, picture.png), top_left=picture.top_left, size_m=picture.size_m)
        parts = {"floor": found.floor, "walls": found.walls, "machines": found.machines, "zones": found.zones}
        return Response(to_jsonable_python(parts | {"backdrop": backdrop}))


class PictureView(UploadView):
    @extend_schema(request=serializers.PictureUploadSerializer, responses=serializers.PictureSerializer)
    def post(self, request: Request, workshop: str) -> Response:
        """Store a page of a PDF, or a picture, for use as the backdrop."""
        slug, given = workshop_or_404(workshop).slug, validated(serializers.PictureUploadSerializer, request)
        data, size_px, pages = isolated(read_picture, given.pop("file").read(), **given)
        return Response({"asset": store_asset(slug, data), "size_px": size_px, "pages": pages})


class ModelView(UploadView):
    @extend_schema(request=serializers.UploadSerializer, responses=serializers.AssetSerializer)
    def post(self, request: Request, workshop: str) -> Response:
        """Store a glTF model of the hall."""
        slug, data = workshop_or_404(workshop).slug, validated(serializers.UploadSerializer, request)["file"].read()
        check_model(data)
        return Response({"asset": store_asset(slug, data)})


class GeoJsonView(UploadView):
    read_role = Role.VIEWER
    max_body_mb = 20

    @extend_schema(responses={(200, "application/geo+json"): OpenApiTypes.OBJECT})
    def get(self, request: Request, workshop: str) -> JsonResponse:
        """The zones with their limits, as GeoJSON in the floor's metres."""
        return JsonResponse(
            export_zones(workshop_or_404(workshop).plan),
            content_type="application/geo+json",
            json_dumps_params={"ensure_ascii": False},
            headers={"Content-Disposition": content_disposition_header(True, f"{workshop}-zones.geojson")},
        )

    @extend_schema(request=serializers.ZonesUploadSerializer, responses=serializers.ImportedZonesSerializer)
    def post(self, request: Request, workshop: str) -> Response:
        """Read zones from GeoJSON, with notes on whatever could not be kept."""
        floor, given = workshop_or_404(workshop).plan.floor, validated(serializers.ZonesUploadSerializer, request)
        if "floor" in given:
            floor = parse_plan({"slug": workshop, "name": workshop, "floor": given["floor"]}).floor
        imported = import_zones(given["file"].read(), floor)
        zones = [zone.model_dump(mode="json", exclude_unset=True) for zone in imported.zones]
        return Response({"zones": zones, "notes": imported.notes, "made_slugs": imported.made_slugs})
