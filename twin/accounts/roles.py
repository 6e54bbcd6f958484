"""Roles, and what each one includes."""

from typing import TypeAlias

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    SAFETY = "safety", _("Safety")
    QUALITY = "quality", _("Quality")
    ADMIN = "admin", _("Admin")
    EDGE = "edge", _("Edge")


Needed: TypeAlias = Role | tuple[Role, ...] | None  # any one of several will do; None lets nobody in

PEOPLE = (Role.VIEWER, Role.SAFETY, Role.QUALITY, Role.ADMIN)


def allows(held: str, needed: Needed) -> bool:
    """An admin may do all, every person may view, and an edge may do only an edge's work."""
    if needed is None:
        return False
    if isinstance(needed, tuple):
        return any(allows(held, role) for role in needed)
    return held in (needed, Role.ADMIN) or (needed == Role.VIEWER and held in PEOPLE)
