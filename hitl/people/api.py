"""The person detector's upkeep: reporting wrong pictures, fitting cameras, spot checks and their settings."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.people.auditing import check_now
from hitl.people.commissioning import fit_now
from hitl.people.models import Tuning
from hitl.people.reports import report_evidence, report_picture
from hitl.people.standing import standings
from hitl.people.teacher import teacher_state
from hitl.people.tuning import FIELDS, retune
from hitl.review.models import Item
from twin.alarms.models import Evidence
from twin.cameras.edits import camera_or_404
from twin.layout.plans import workshop_or_404
from twin.operations.api import SafetyView
from twin.validation import validated


class ComplaintSerializer(serializers.Serializer[None]):
    time = serializers.FloatField(min_value=0, max_value=1e11, default=None, help_text="The picture's `X-Time`.")
    note = serializers.CharField(max_length=500, allow_blank=True, default="")


class QueuedFrameSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    url = serializers.CharField(help_text="The path of its review page.")


class AgreementSerializer(serializers.Serializer[Any]):
    frames = serializers.IntegerField()
    people = serializers.IntegerField(help_text="Whom the teacher found in those frames.")
    found = serializers.IntegerField(help_text="Of those, by the live detector.")
    extra = serializers.IntegerField(help_text="The live detector's other boxes.")
    recall = serializers.FloatField(allow_null=True)
    precision = serializers.FloatField(allow_null=True)
    enough = serializers.BooleanField(help_text="Whether there are enough people to judge by.")
    misses_people = serializers.BooleanField()
    checked = serializers.DateTimeField(allow_null=True)


class CameraFitSerializer(serializers.Serializer[Any]):
    camera = serializers.SlugField()
    fitted = serializers.BooleanField(help_text="The live version has learned from this camera.")
    stage = serializers.CharField(help_text="`idle`, `collecting`, `hurrying` or `booked`.")
    frames = serializers.IntegerField()
    frames_waiting = serializers.IntegerField()
    frames_wanted = serializers.IntegerField()
    fell_short = serializers.BooleanField(help_text="The last fit that was asked for found too few people.")
    agreement = AgreementSerializer()


class DetectorSerializer(serializers.Serializer[Any]):
    teacher = serializers.CharField(help_text="`off`, `untried`, `loading`, `ready` or `unavailable`.")
    cameras = CameraFitSerializer(many=True)


class TuningSerializer(serializers.ModelSerializer[Tuning]):
    class Meta:
        model = Tuning
        fields = FIELDS


def _queued(workshop: str, item: Item) -> Response:
    return Response({"item": item.pk, "url": reverse("review_item", args=[workshop, item.pk])}, 201)


class WrongPicture(SafetyView):
    @extend_schema(request=ComplaintSerializer, responses={201: QueuedFrameSerializer})
    def post(self, request: Request, workshop: str, camera: str) -> Response:
        """Say that the boxes on a camera's picture are wrong. That frame goes to the head of the review queue."""
        place, given = workshop_or_404(workshop), validated(ComplaintSerializer, request)
        return _queued(workshop, report_picture(place, camera_or_404(place, camera)[0], given["time"], given["note"]))


class WrongEvidence(SafetyView):
    @extend_schema(request=ComplaintSerializer, responses={201: QueuedFrameSerializer})
    def post(self, request: Request, workshop: str, pk: int, picture: int) -> Response:
        """The same for an alarm's picture. Once its unblurred frame is no longer held, the newest is queued."""
        evidence = get_object_or_404(Evidence, alarm__workshop__slug=workshop, alarm=pk, pk=picture)
        return _queued(workshop, report_evidence(evidence, validated(ComplaintSerializer, request)["note"]))


class Detector(SafetyView):
    @extend_schema(responses=DetectorSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        """Whether each camera has been fitted, and how well its detector agrees with the teacher."""
        cameras = standings(workshop_or_404(workshop))
        return Response(DetectorSerializer({"teacher": teacher_state(), "cameras": cameras}).data)


class DetectorSettings(SafetyView):
    @extend_schema(responses=TuningSerializer)
    def get(self, request: Request, workshop: str) -> Response:
        return Response(TuningSerializer(Tuning.of(workshop_or_404(workshop))).data)

    @extend_schema(request=TuningSerializer, responses=TuningSerializer)
    def patch(self, request: Request, workshop: str) -> Response:
        place, given = workshop_or_404(workshop), validated(TuningSerializer, request, partial=True)
        return Response(TuningSerializer(retune(place, given, request.user)).data)


class FitNow(SafetyView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, workshop: str, camera: str) -> Response:
        """Collect this camera's frames for two minutes, have the teacher label them, and train at once."""
        place = workshop_or_404(workshop)
        fit_now(place, [camera_or_404(place, camera)[0]], request.user)
        return Response(status=202)


class CheckNow(SafetyView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, workshop: str, camera: str) -> Response:
        """Have the teacher check this camera's newest picture."""
        place = workshop_or_404(workshop)
        check_now(place, camera_or_404(place, camera)[0])
        return Response(status=202)
