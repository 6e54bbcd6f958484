"""Which edge watches which camera."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.layout.models import CameraLink, Workshop
from vision.errors import InputError

UNASSIGNED = Q(token=None) | Q(token__revoked__isnull=False)


def cameras_of(edge: Token) -> QuerySet[CameraLink]:
    """The edge that ``serve`` runs has every camera that no other has."""
    return CameraLink.objects.filter(UNASSIGNED if edge.built_in else Q(token=edge)).select_related("workshop")


def cameras_open_to(caller: object, workshop: Workshop | str) -> set[str]:
    """Those that the caller may report for: a camera that is assigned takes reports from its own edge alone."""
    allowed = UNASSIGNED | Q(token=caller) if isinstance(caller, Token) else UNASSIGNED
    links = CameraLink.objects.filter(workshop__slug=workshop) if isinstance(workshop, str) else workshop.camera_links
    return set(links.filter(allowed).order_by().values_list("slug", flat=True))


def find_camera(name: str) -> CameraLink:
    workshop, _, slug = name.partition("/")
    link = CameraLink.objects.filter(workshop__slug=workshop, slug=slug).first()
    if link is None:
        raise InputError("There is no camera “%(camera)s”. Name one as WORKSHOP/CAMERA.", camera=name)
    return link


@transaction.atomic
def assign_cameras(edge: Token, links: Collection[CameraLink], actor: Actor) -> None:
    """Give the edge these cameras and no others."""
    if edge.role != Role.EDGE or edge.built_in:
        raise InputError("Cameras can only be assigned to a token with the edge role.")
    before, after = (sorted(map(str, each)) for each in (cameras_of(edge), links))
    if before != after:
        edge.camera_links.update(token=None)
        CameraLink.objects.filter(pk__in=[link.pk for link in links]).update(token=edge)
        record(actor, gettext_noop("Cameras assigned"), edge, {"cameras": (before, after)})
