"""What each edge is to do besides watching its cameras."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.layout.edges import cameras_of
from twin.live import hooks
from vision.edge.jobs import Orders


class EdgeOrders(RoleView):
    read_role = Role.EDGE

    @extend_schema(responses=Orders)
    def get(self, request: Request) -> Response:
        """The models that this token's edge counts people with, by checksum, and its stations' jobs."""
        if not isinstance(edge := request.user, Token):
            return Response(Orders().model_dump())
        cameras = set(cameras_of(edge).values_list("workshop__slug", "slug"))
        offered = (job for provider in hooks.job_providers for job in provider(edge))
        workshops = {workshop for workshop, _ in cameras}
        orders = Orders(
            people_models={slug: checksum for slug, checksum in hooks.people_models().items() if slug in workshops},
            jobs=[job for job in offered if job.camera is None or (job.workshop, job.camera) in cameras],
        )
        return Response(orders.model_dump())
