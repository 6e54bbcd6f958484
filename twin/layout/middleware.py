from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from twin.layout.models import Workshop


class WorkshopTimeZoneMiddleware:
    """Shows a workshop's pages in its own time zone, and other pages in that of the oldest workshop."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            timezone.deactivate()

    def process_view(self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]) -> None:
        if getattr(getattr(view, "cls", None), "unix_times_only", False):  # the edges' many calls are spared a query
            return
        if "workshop" in kwargs:
            workshops = Workshop.objects.filter(slug=kwargs["workshop"])
        elif request.path.startswith(("/api/v1/", "/healthz")):
            return
        else:
            workshops = Workshop.objects.order_by("pk")
        if zone := workshops.values_list("time_zone", flat=True).first():
            timezone.activate(zone)
