from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.request import Request

from twin.accounts.access import public
from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.live.sharing import store
from twin.live.snapshots import fresh
from twin.system.metrics import exposition


class Metrics(RoleView):
    read_role = Role.VIEWER

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """Processes, engines, zones, cameras, queues, disk and backups, in Prometheus's text format."""
        return HttpResponse(exposition(), CONTENT_TYPE_PLAIN_0_0_4)


@public
@require_safe
def readiness(request: HttpRequest) -> JsonResponse:
    try:
        slugs = list(Workshop.objects.values_list("slug", flat=True))
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    if not all(map(fresh, slugs)):
        cause = "Redis does not answer" if store.away else "an engine is not running"
        return JsonResponse({"status": cause}, status=503)
    return JsonResponse({"status": "ok"})
