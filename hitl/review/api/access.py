"""Items and samples are for those who review their task, and for nobody else."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.review.kinds import REVIEWERS, ReviewKind, kind_of, kinds_for
from hitl.review.models import Item, Sample
from hitl.review.reviewing import Conflict
from twin.accounts.api import RoleView
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from twin.observations import describe_invalid
from twin.operations.api import fields_of
from twin.registry.models import Slot, Task
from vision.errors import InputError

Row = TypeVar("Row", Item, Sample)
Body = TypeVar("Body", bound=BaseModel)


class ReviewView(RoleView):
    read_role = write_role = REVIEWERS

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Conflict):
            return Response({"detail": error.render(_)}, 409)
        return super().handle_exception(error)


class SlotSerializer(serializers.Serializer[Any]):
    task = serializers.ChoiceField(Task.choices)
    subject = serializers.CharField(default="", allow_blank=True, help_text="A product's or a workstation's slug.")


def reviewable(model: type[Row], workshop: Workshop, caller: object) -> QuerySet[Row]:
    return model.objects.filter(workshop=workshop, task__in=[kind.task for kind in kinds_for(caller)])


def row_or_404(model: type[Row], workshop: str, pk: int, caller: object) -> Row:
    row = get_object_or_404(model.objects.select_related("workshop"), workshop__slug=workshop, pk=pk)
    kind_for(row.task, caller)
    return row


def kind_for(task: str, caller: object) -> ReviewKind:
    kind = kind_of(task)
    if not kind.admits(caller):
        raise PermissionDenied(_("Your role does not review these."))
    return kind


def slot_from(given: SlotSerializer, workshop: str, caller: object) -> Slot:
    place = workshop_or_404(workshop)
    given.is_valid(raise_exception=True)
    kind = kind_for(given.validated_data["task"], caller)
    return kind.slot(place, given.validated_data["subject"])


def body_of(request: Request, model: type[Body]) -> Body:
    try:
        return model.model_validate(fields_of(request))
    except ValidationError as error:
        raise InputError("%(cause)s", cause=describe_invalid(error)) from error
