"""The classes that a product's pictures can have, and what people call them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from twin.registry.models import Slot, Version
from twin.registry.store import folder_of
from twin.registry.versions import live_version
from vision.errors import InputError
from vision.inspection.results import ANOMALY, GOOD
from vision.inspection.spec import InspectionSpec

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

TITLES: Mapping[str, "StrOrPromise"] = {
    GOOD: pgettext_lazy("surface", "Good"),
    ANOMALY: _("Unnamed flaw"),
    "crazing": _("Crazing"),
    "inclusion": _("Inclusion"),
    "patches": _("Patches"),
    "pitted_surface": _("Pitted surface"),
    "rolled-in_scale": _("Rolled-in scale"),
    "scratches": _("Scratches"),
}


def title_of(label: str) -> str:
    return str(TITLES.get(label, label))


def known_classes(slot: Slot) -> dict[str, "StrOrPromise"]:
    """Those of its model. The sample library remembers the ones that people add."""
    return {name: TITLES.get(name, name) for name in (GOOD, *learned_classes(live_version(slot)))}


def learned_classes(version: Version | None) -> tuple[str, ...]:
    """None of a model whose files are damaged, so that the pages from which it is replaced still open."""
    with suppress(InputError):
        return InspectionSpec.read(folder_of(version)).classes if version else ()
    return ()
