"""Workshop files in and out. A round trip loses nothing but cameras' passwords."""

import base64
import hashlib
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from django.db import transaction

from twin.accounts.audit import Actor
from twin.layout.assets import asset_name, asset_path, assets_of, store_asset
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop, edit_plan
from twin.plan.cameras import Camera
from twin.plan.files import decode, document_text, naming, parse_plan, plan_document, read_document
from twin.plan.workshop import Plan
from vision.errors import InputError
from vision.video.addresses import HIDDEN, check_url, redact, scheme_of

logger = logging.getLogger(__name__)

Warn: TypeAlias = Callable[[InputError], None]


def export_text(workshop: Workshop) -> str:
    """The file carries the backdrop and the hall model in itself, as base64."""
    sources = _sources(workshop)
    plan = _with_sources(workshop.plan, lambda camera: redact(sources.get(camera.slug, "")) or None)
    document = plan_document(plan)
    if paths := [path for name in assets_of(plan) if (path := asset_path(workshop.slug, name))]:
        document["assets"] = {path.name: base64.b64encode(path.read_bytes()).decode() for path in paths}
    return document_text(document)


@transaction.atomic
def import_file(path: Path, actor: Actor, *, unless_unchanged: bool = False, warn: Warn = logger.warning) -> Workshop:
    """Add the file's workshop, or update the one with its slug.

    ``unless_unchanged`` spares what people have edited in the browser since this same file was last imported.
    """

    def locate(camera: Camera, source: str) -> str:
        return source if scheme_of(source) else str((path.parent / Path(source).expanduser()).resolve())

    document = read_document(path)
    with naming(path):
        plan = parse_plan(document)
        digest = hashlib.sha256(f"{path.resolve()}{document}".encode(errors="replace")).hexdigest()
        workshop = Workshop.objects.filter(slug=plan.slug).first()
        if not (unless_unchanged and workshop and workshop.imported_digest == digest):
            workshop = _import(plan, document.get("assets"), workshop, actor, locate, warn)
            Workshop.objects.filter(pk=workshop.pk).update(imported_digest=digest)
    return workshop


@transaction.atomic
def import_upload(
    data: bytes, actor: Actor, *, replacing: Workshop | None = None, warn: Warn = logger.warning
) -> Workshop:
    """Add a workshop from a file that came over the network, and so may not name files on this machine."""

    def locate(camera: Camera, source: str) -> str:
        try:
            if not (plan.simulated and scheme_of(source) == "simulator"):
                check_url(source)
        except InputError:
            warn(InputError("Camera “%(name)s” has no video yet: upload it, or give its address.", name=camera.name))
            return ""
        return source

    document = decode(data)
    plan = parse_plan(document)
    return _import(plan, document.get("assets"), replacing, actor, locate, warn)


def _import(
    plan: Plan, assets: Any, workshop: Workshop | None, actor: Actor, locate: Callable[[Camera, str], str], warn: Warn
) -> Workshop:
    known = _sources(workshop) if workshop else {}

    def source_of(camera: Camera) -> str | None:
        source, kept = (camera.source or "").strip(), known.get(camera.slug, "")
        if camera.source is None or (kept and source == redact(kept)):
            return kept or None
        if HIDDEN in source:
            warn(InputError("Camera “%(name)s” needs its password again: exports leave it out.", name=camera.name))
        return source and locate(camera, source)

    files = [_asset(plan.slug, name, assets) for name in assets_of(plan)]
    plan = _with_sources(plan, source_of)
    if workshop:
        edit_plan(workshop, lambda _: plan, actor)
    workshop = workshop or create_workshop(plan, actor)
    for data in filter(None, files):
        store_asset(workshop.slug, data)
    return workshop


def _asset(workshop: str, name: str, assets: Any) -> bytes | None:
    """None when it is stored already."""
    if asset_path(workshop, name):
        return None
    try:
        data = base64.b64decode(assets[name])
    except (KeyError, TypeError, ValueError):
        raise InputError("The picture or model “%(name)s” is not among the file's assets.", name=name[:100]) from None
    if asset_name(data) != name:
        raise InputError("The picture or model “%(name)s” is damaged.", name=name[:100])
    return data


def _sources(workshop: Workshop) -> Mapping[str, str]:
    return dict(workshop.camera_links.values_list("slug", "source"))


def _with_sources(plan: Plan, source_of: Callable[[Camera], str | None]) -> Plan:
    cameras = tuple(camera.model_copy(update={"source": source_of(camera)}) for camera in plan.cameras)
    return plan.model_copy(update={"cameras": cameras})
