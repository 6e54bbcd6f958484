"""Retention, use of space, and locks."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.history.api.queries import TimeField
from twin.history.locks import lock_period, unlock
from twin.history.models import Lock, Retention
from twin.history.retention import SETTINGS, retention, set_retention
from twin.history.usage import Usage, usage
from twin.layout.plans import workshop_or_404
from twin.validation import validated


class RetentionSerializer(serializers.ModelSerializer[Retention]):
    class Meta:
        model = Retention
        fields = SETTINGS


class LockSerializer(serializers.ModelSerializer[Lock]):
    start = TimeField()
    end = TimeField()

    class Meta:
        model = Lock
        fields = ("id", "start", "end", "reason", "locked_by", "created")
        read_only_fields = ("locked_by",)


class UsageAnswer(RootModel[Usage]):
    pass


@extend_schema(tags=["history"])
class RetentionView(RoleView):
    read_role, write_role = Role.SAFETY, Role.ADMIN

    @extend_schema(responses=RetentionSerializer)
    def get(self, request: Request) -> Response:
        """How long every workshop's history is kept, and how much room it may take."""
        return Response(RetentionSerializer(retention()).data)

    @extend_schema(request=RetentionSerializer, responses=RetentionSerializer)
    def patch(self, request: Request) -> Response:
        """Change them. History that falls outside them is deleted within a minute, unless it is locked."""
        return Response(RetentionSerializer(set_retention(validated(RetentionSerializer, request), request.user)).data)


class UsageView(RoleView):
    read_role = Role.SAFETY

    @extend_schema(responses=UsageAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """How much history there is, and how much room is left."""
        return Response(usage(workshop_or_404(workshop)))


class LocksView(RoleView, ListAPIView[Lock]):
    """Periods whose replay, figures and alarm pictures nothing deletes."""

    read_role, write_role = Role.VIEWER, Role.SAFETY
    serializer_class = LockSerializer
    queryset = Lock.objects.none()

    def get_queryset(self) -> QuerySet[Lock]:
        return workshop_or_404(self.kwargs["workshop"]).history_locks.all()

    @extend_schema(responses={201: LockSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Lock a period of up to 31 days. It is widened to whole minutes."""
        site, given = workshop_or_404(kwargs["workshop"]), validated(LockSerializer, request)
        lock = lock_period(site, given["start"], given["end"], given["reason"], request.user)
        return Response(LockSerializer(lock).data, status=201)


class LockView(RoleView):
    write_role = Role.SAFETY

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """Unlock a period."""
        unlock(get_object_or_404(workshop_or_404(workshop).history_locks, pk=pk), request.user)
        return Response(status=204)
