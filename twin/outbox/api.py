"""Receivers and the delivery log."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.outbox.channels.forms import ReceiverForm
from twin.outbox.channels.kinds import CHANNELS
from twin.outbox.models import Delivery, Kind, Receiver, Topic
from twin.outbox.receivers import delete_receiver, save_receiver, send_again, send_test
from twin.validation import validated


class ReceiverSerializer(serializers.ModelSerializer[Receiver]):
    workshop: "serializers.SlugRelatedField[Any]" = serializers.SlugRelatedField("slug", read_only=True)
    problem = serializers.CharField(source="problem_text")

    class Meta:
        model = Receiver
        fields = ["id", "kind", *ReceiverForm.COMMON, "destination", "settings", "last_reached", "problem"]


class ReceiverChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(required=False)
    workshop = serializers.SlugField(required=False, allow_null=True, help_text="Null for all workshops.")
    topics = serializers.ListField(child=serializers.ChoiceField(Topic.choices), required=False)
    language = serializers.CharField(required=False)
    heartbeat = serializers.BooleanField(required=False)
    enabled = serializers.BooleanField(required=False)
    settings = serializers.DictField(required=False, help_text="The kind's own fields. Secrets are never given back.")


class NewReceiverSerializer(ReceiverChangeSerializer):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Kind.choices)


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    workshop: "serializers.SlugRelatedField[Any]" = serializers.SlugRelatedField("slug", read_only=True)
    problem = serializers.CharField(source="problem_text")

    class Meta:
        model = Delivery
        fields = [
            *("id", "receiver", "workshop", "message_id", "topic", "title", "body", "payload", "created"),
            *("state", "attempts", "next_attempt", "finished", "problem"),
        ]


def _save(receiver: Receiver, given: dict[str, Any], request: Request) -> Receiver:
    """Fields that are left out keep their values or defaults; a secret has no default."""
    form_class = CHANNELS[receiver.kind].form
    blank = form_class(receiver)
    own = {name: str(value) if isinstance(value, dict) else value for name, value in given.pop("settings", {}).items()}
    if unknown := own.keys() - {field.name for field in blank.own_fields()}:
        raise serializers.ValidationError({"settings": _("There is no setting “%(name)s”.") % {"name": min(unknown)}})
    form = form_class(receiver, {field.name: field.value() for field in blank if field.name != "secret"} | given | own)
    if not form.is_valid():
        raise serializers.ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
    return save_receiver(form, request.user)


class SafetyView(RoleView):
    read_role = write_role = Role.SAFETY


class ReceiversView(SafetyView, ListAPIView[Receiver]):
    """Who is told of alarms."""

    queryset = Receiver.objects.select_related("workshop")
    serializer_class = ReceiverSerializer

    @extend_schema(request=NewReceiverSerializer, responses={201: ReceiverSerializer})
    def post(self, request: Request) -> Response:
        given = validated(NewReceiverSerializer, request)
        receiver = _save(Receiver(kind=given["kind"]), given, request)
        return Response(ReceiverSerializer(receiver).data, 201)


class ReceiverView(SafetyView):
    serializer_class = ReceiverSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(ReceiverSerializer(get_object_or_404(Receiver, pk=pk)).data)

    @extend_schema(request=ReceiverChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        receiver, given = get_object_or_404(Receiver, pk=pk), validated(ReceiverChangeSerializer, request)
        return Response(ReceiverSerializer(_save(receiver, given, request)).data)

    def delete(self, request: Request, pk: int) -> Response:
        delete_receiver(get_object_or_404(Receiver, pk=pk), request.user)
        return Response(status=204)


class ReceiverTestView(SafetyView):
    @extend_schema(request=None, responses=DeliverySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Send a test message now. The answer's `state` and `problem` tell how it went."""
        return Response(DeliverySerializer(send_test(get_object_or_404(Receiver, pk=pk), request.user)).data)


class DeliveriesView(SafetyView, ListAPIView[Delivery]):
    """The delivery log, newest first."""

    queryset = Delivery.objects.select_related("workshop")
    serializer_class = DeliverySerializer
    filterset_fields = ["receiver", "state", "topic"]


class DeliveryRetryView(SafetyView):
    @extend_schema(request=None, responses=DeliverySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Try an undelivered message again, now."""
        delivery = get_object_or_404(Delivery, pk=pk)
        send_again(delivery)
        return Response(DeliverySerializer(delivery).data)
