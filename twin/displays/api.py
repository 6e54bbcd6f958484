from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import GenericAPIView, ListAPIView, get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.accounts.tokens import create_display_token, revoke_token
from twin.displays.links import display_url, displays_of
from twin.layout.plans import workshop_or_404
from twin.validation import validated


class DisplaySerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created", "last_used"]
        read_only_fields = ["created", "last_used"]


class NewDisplaySerializer(DisplaySerializer):
    url = serializers.URLField(read_only=True, help_text="The link. It cannot be read again.")

    class Meta(DisplaySerializer.Meta):
        fields = [*DisplaySerializer.Meta.fields, "url"]


class DisplayView(RoleView, GenericAPIView[Token]):
    read_role = write_role = Role.SAFETY
    serializer_class = DisplaySerializer
    queryset = Token.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Token]:
        return displays_of(workshop_or_404(self.kwargs["workshop"]))


class Displays(DisplayView, ListAPIView[Token]):
    """The workshop's wall-display links. Each can read this workshop and change nothing."""

    @extend_schema(responses={201: NewDisplaySerializer})
    def post(self, request: Request, workshop: str) -> Response:
        given = validated(DisplaySerializer, request)
        token, secret = create_display_token(given["name"], workshop_or_404(workshop), request.user)
        return Response({**DisplaySerializer(token).data, "url": display_url(request, secret)}, status.HTTP_201_CREATED)


class Display(DisplayView):
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """Revoke a link. Its screen stops showing live data within seconds."""
        revoke_token(get_object_or_404(self.get_queryset(), pk=pk), request.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
