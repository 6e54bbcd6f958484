"""The cameras that each edge is to watch, and what it is to do besides."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.live import hooks
from twin.live.edges import Share
from vision.edge.jobs import Orders

NAME = OpenApiParameter(
    "X-Edge", str, "header", description="The edge's name. Edges with one token and different names share its work."
)


class EdgeCameraSerializer(serializers.Serializer[Any]):
    workshop = serializers.SlugField()
    slug = serializers.SlugField()
    source = serializers.CharField()  # type: ignore[assignment]
    fps = serializers.FloatField()
    reference = serializers.CharField(allow_null=True, help_text="The version of the picture taken at calibration.")
    counts_people = serializers.BooleanField(help_text="False for a camera that only watches a station.")


class EdgeCameras(RoleView):
    read_role = Role.EDGE

    @extend_schema(parameters=[NAME], responses=EdgeCameraSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The cameras that this token's edge is to watch. Nowhere else are sources given with their passwords."""
        if not isinstance(edge := request.user, Token):
            return Response([])
        share = Share(edge, request)
        share.note()
        return Response(
            [
                {
                    "workshop": link.workshop.slug,
                    "slug": link.slug,
                    "source": link.source,
                    "fps": camera.fps,
                    "reference": link.reference or None,
                    "counts_people": camera.counts_people,
                }
                for link in share.links
                if link.source and (camera := link.workshop.plan.camera(link.slug))
            ]
        )


class EdgeOrders(RoleView):
    read_role = Role.EDGE

    @extend_schema(parameters=[NAME], responses=Orders)
    def get(self, request: Request) -> Response:
        """The models that this token's edge counts people with, by checksum, and its stations' jobs."""
        if not isinstance(edge := request.user, Token):
            return Response(Orders().model_dump())
        share = Share(edge, request)
        cameras = {(link.workshop.slug, link.slug) for link in share.links}
        offered = (job for provider in hooks.job_providers for job in provider(edge))
        workshops = {workshop for workshop, _ in cameras}
        orders = Orders(
            people_models={slug: checksum for slug, checksum in hooks.people_models().items() if slug in workshops},
            jobs=[job for job in offered if ((job.workshop, job.camera) in cameras if job.camera else share.has(job))],
        )
        return Response(orders.model_dump())
