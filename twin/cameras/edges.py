"""Giving a camera to an edge on another machine."""

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.layout.models import CameraLink
from vision.errors import InputError
from vision.video.addresses import scheme_of


def other_edges() -> QuerySet[Token]:
    return Token.objects.filter(role=Role.EDGE, revoked=None, built_in=False).order_by("name")


def edge_of(link: CameraLink) -> Token | None:
    """None for the server's own edge, which also takes over from one whose token is revoked."""
    return link.token if link.token and link.token.is_active else None


def give_to_edge(link: CameraLink, name: str, edge: Token | None, actor: Actor) -> None:
    if edge and link.source and not scheme_of(link.source):
        raise InputError("A video file lies on the server, so only the server itself can watch it.")
    if edge != link.token:
        change = {gettext_noop("edge"): (link.token and str(link.token), edge and str(edge))}
        record(actor, gettext_noop("Camera given to another edge"), name, change, link.workshop)
        link.token = edge
        link.save(update_fields=["token"])
