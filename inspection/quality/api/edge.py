"""What an edge's inspection job calls."""

import time
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from pydantic import ValidationError
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.quality import edges
from inspection.quality.api.intake import contents
from inspection.quality.models import Station
from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.live.api import header_time
from twin.live.clocks import seems_held_up
from twin.observations import describe_invalid
from twin.validation import validated
from vision.edge import inspection_protocol as protocol
from vision.errors import InputError


class EdgeRecordSerializer(serializers.Serializer[Any]):
    record = serializers.CharField(help_text="JSON: key, time, name, product, model, capture, result and error.")
    image = serializers.FileField(default=None)
    heat = serializers.FileField(default=None)


class CaptureSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="key.hex")
    part = serializers.CharField()
    batch = serializers.CharField()
    tile = serializers.BooleanField()


class EdgeRecords(RoleView):
    write_role = Role.EDGE
    parser_classes = (MultiPartParser,)
    max_body_mb = 300

    @extend_schema(request=EdgeRecordSerializer, responses={204: None})
    def post(self, request: Request, workshop: str, station: str) -> Response:
        """A picture that an edge has judged. It is stored once, however often its key is sent."""
        fields, site = validated(EdgeRecordSerializer, request), workshop_or_404(workshop)
        try:
            sent = protocol.Record.model_validate_json(fields["record"])
        except ValidationError as error:
            raise InputError("%(cause)s", cause=describe_invalid(error)) from error
        if (sent_at := header_time(request, "X-Sent-At")) is None:
            sent_at = time.time()
        # What an edge spooled before its station was switched off is still wanted.
        place = site.inspection_stations.select_related("product").filter(slug=station).first() or Station(
            workshop=site, slug=station[:50], product=get_object_or_404(site.products, slug=sent.product)
        )
        if not edges.may_report(request.user, place):
            self.permission_denied(request)
        if seems_held_up(f"{getattr(request.user, 'digest', '')}/{place.pk}", sent_at, time.time()):
            return Response({"detail": _("This was too long on its way to be dated. Send it again.")}, 503)
        image, heat = (fields[name] and contents(fields[name]) for name in ("image", "heat"))
        edges.receive(place, sent, sent_at - sent.time, image, heat)
        return Response(status=204)


class Captures(RoleView):
    read_role = Role.EDGE

    @extend_schema(responses=CaptureSerializer(many=True))
    def get(self, request: Request, workshop: str, station: str) -> Response:
        """The requests that wait for a fresh picture from this station's camera."""
        place = Station.objects.filter(workshop__slug=workshop, slug=station).select_related("workshop").first()
        if place and not edges.may_report(request.user, place):
            self.permission_denied(request)
        waiting = place.captures.filter(answered=False) if place else []
        return Response(CaptureSerializer(waiting, many=True).data)
