"""The API for tokens and the audit log, and the API's own description."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer2
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.authentication import BearerAuthentication, HasRole
from twin.accounts.filters import AuditFilter
from twin.accounts.models import AuditEntry, Token
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token, revoke_token


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "role", "workshop", "created", "last_used", "revoked"]
        read_only_fields = ["workshop", "created", "last_used", "revoked"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(read_only=True, help_text="Given only this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Tokens(RoleView, ListAPIView[Token]):
    """Every token, without its secret."""

    read_role = write_role = Role.ADMIN
    queryset = Token.objects.filter(built_in=False).order_by("pk")
    serializer_class = TokenSerializer

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token."""
        asked = TokenSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        token, secret = create_token(asked.validated_data["name"], Role(asked.validated_data["role"]), request.user)
        return Response({**TokenSerializer(token).data, "secret": secret}, status=201)


class OneToken(RoleView):
    write_role = Role.ADMIN

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke the token. Its open sockets close."""
        revoke_token(get_object_or_404(Token, pk=pk, built_in=False), request.user)
        return Response(status=204)


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ["id", "time", "actor", "action", "subject", "workshop", "changes"]


class AuditLog(RoleView, ListAPIView[AuditEntry]):
    """Who did what, newest first. `changes` gives each field as `[old, new]`."""

    read_role = Role.SAFETY
    queryset = AuditEntry.objects.all()
    serializer_class = AuditEntrySerializer
    filterset_class = AuditFilter


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class Schema(RoleView, SpectacularAPIView):
    read_role = (Role.VIEWER, Role.EDGE)
    permission_classes = [HasRole]
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer2]
