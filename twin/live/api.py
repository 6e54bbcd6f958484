"""Observations in, snapshots out."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field, RootModel, ValidationError
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.access import public
from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.edges import cameras_open_to
from twin.layout.plans import workshop_or_404
from twin.live.cameras import receive, wanted_cameras
from twin.live.runner import Runner
from twin.live.snapshots import current_snapshot, fresh
from twin.live.stores.store import Unavailable
from twin.observations import Observation, describe_invalid
from twin.snapshots import Snapshot
from vision.errors import InputError

MOST_OBSERVATIONS = 5000
SENT_AT = OpenApiParameter(
    "X-Sent-At", float, "header", description="The sender's Unix time, so that its clock need not be right."
)


class Observations(RootModel[Annotated[list[Observation], Field(max_length=MOST_OBSERVATIONS, fail_fast=True)]]):
    pass


class ReceiptSerializer(serializers.Serializer[Any]):
    pictures_wanted = serializers.ListField(child=serializers.SlugField(), help_text="Cameras that someone watches.")
    ignored = serializers.ListField(child=serializers.CharField(), help_text="Cameras that are not this token's.")


class RedisAway(APIException):
    status_code = 503


@contextmanager
def redis_needed() -> Iterator[None]:
    try:
        yield
    except Unavailable:
        raise RedisAway(_("Redis does not answer, so this cannot reach the engine.")) from None


class PostObservations(RoleView):
    write_role = Role.EDGE
    max_body_mb = 8
    unix_times_only = True

    @extend_schema(parameters=[SENT_AT], request=Observations, responses={202: ReceiptSerializer})
    def post(self, request: Request, workshop: str) -> Response:
        """What cameras saw, from any detector. Send every frame, also those with no boxes: silence means unknown."""
        now = time.time()
        if not (mine := cameras_open_to(request.user, workshop)):
            workshop_or_404(workshop)
        try:
            observations = Observations.model_validate_json(request.body).root
        except ValidationError as error:
            raise InputError("Not a list of observations: %(why)s", why=describe_invalid(error)) from error
        accepted = [observation for observation in observations if observation.camera in mine]
        ignored = sorted({observation.camera for observation in observations} - mine)
        if ignored and not accepted:
            raise InputError("There is no camera “%(camera)s” that this token may report for.", camera=ignored[0])
        with redis_needed():
            receive(workshop, accepted, now, header_time(request, "X-Sent-At"))
        return Response({"pictures_wanted": wanted_cameras(workshop, sorted(mine)), "ignored": ignored}, status=202)


def header_time(request: Request, name: str) -> float | None:
    if name not in request.headers:
        return None
    try:
        if 0 <= (seconds := float(request.headers[name])) <= 1e11:
            return seconds
    except ValueError:
        pass
    raise InputError("The header %(name)s must be a Unix time in seconds.", name=name)


class NewestSnapshot(RoleView):
    read_role = Role.VIEWER

    @extend_schema(responses={200: resolve_type_hint(Snapshot)})  # type: ignore[no-untyped-call]
    def get(self, request: Request, workshop: str) -> HttpResponse:
        """The workshop now; all is unknown while its engine is stopped. `/ws/workshops/{workshop}/` pushes these."""
        if newest := fresh(workshop):
            return HttpResponse(newest.text, "application/json")
        return JsonResponse(current_snapshot(workshop_or_404(workshop)))


@public
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """It asks no database: while one is away, the twin still watches, and a restart would not help."""
    if Runner.current and Runner.current.stuck:
        return JsonResponse({"status": "the engine is stuck"}, status=503)
    return JsonResponse({"status": "ok"})
