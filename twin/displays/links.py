from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from twin.accounts.models import Token
from twin.layout.models import Workshop


def displays_of(workshop: Workshop) -> QuerySet[Token]:
    """The links that still work."""
    return Token.objects.filter(workshop=workshop.slug, revoked=None).order_by("name", "pk")


def display_url(request: HttpRequest, secret: str) -> str:
    return request.build_absolute_uri(reverse("open_display", args=[secret]))
