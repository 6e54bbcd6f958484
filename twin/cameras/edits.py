"""Adding, changing, calibrating and removing a workshop's cameras."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils.text import slugify
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import Token
from twin.cameras.edges import give_to_edge
from twin.cameras.models import Still
from twin.cameras.stills import make_reference
from twin.cameras.videos import release
from twin.layout.models import CameraLink, Workshop
from twin.layout.plans import edit_plan
from twin.plan.cameras import Camera, LensCalibration, PointsCalibration, solve_points
from twin.plan.shapes import unused_slug
from twin.plan.workshop import Plan
from vision.errors import InputError

USUAL_IMAGE_SIZE = (1280, 720)  # until the first picture shows the true one


def camera_or_404(workshop: Workshop, slug: str) -> tuple[Camera, CameraLink]:
    camera = workshop.plan.camera(slug)
    link = workshop.camera_links.select_related("token").filter(slug=slug).first()
    if camera is None or link is None:
        raise Http404
    return camera, link


@transaction.atomic
def add_camera(workshop: Workshop, fields: Mapping[str, Any], edge: Token | None, actor: Actor) -> str:
    """``fields`` are those of a plan's camera; the slug, which is returned, comes from the name unless it is given."""

    def add(plan: Plan) -> Plan:
        _check_name(plan, fields["name"], None)
        slug = unused_slug(slugify(fields["name"])[:40] or "camera", {camera.slug for camera in plan.cameras})
        defaults = {"slug": slug, "image_size": USUAL_IMAGE_SIZE}
        return plan.model_copy(update={"cameras": (*plan.cameras, Camera(**defaults | dict(fields)))})

    slug = edit_plan(workshop, add, actor).cameras[-1].slug
    _assign(workshop, slug, edge, actor)
    return slug


@transaction.atomic
def change_camera(workshop: Workshop, slug: str, fields: Mapping[str, Any], edge: Token | None, actor: Actor) -> None:
    camera, link = camera_or_404(workshop, slug)
    if fields.get("name", camera.name) != camera.name:
        _check_name(workshop.plan, fields["name"], slug)
    _update(workshop, slug, fields, actor)
    _assign(workshop, slug, edge, actor)
    transaction.on_commit(partial(release, link.source))


@transaction.atomic
def remove_camera(workshop: Workshop, slug: str, actor: Actor) -> None:
    _, link = camera_or_404(workshop, slug)

    def remove(plan: Plan) -> Plan:
        return plan.model_copy(update={"cameras": tuple(each for each in plan.cameras if each.slug != slug)})

    edit_plan(workshop, remove, actor)
    transaction.on_commit(partial(release, link.source))


@transaction.atomic
def calibrate(
    workshop: Workshop,
    slug: str,
    calibration: LensCalibration | PointsCalibration,
    image_size: tuple[int, int],
    still: Still | None,
    actor: Actor,
) -> None:
    """``still`` is the picture that it was made on: a camera that differs from it has moved."""
    if not camera_or_404(workshop, slug)[0].counts_people:
        raise InputError("This camera only watches a station, so it needs no calibration.")
    if isinstance(calibration, PointsCalibration):
        solve_points(calibration, image_size)  # for a refusal in its own words, not wrapped in the plan's
    _update(workshop, slug, {"calibration": calibration, "image_size": image_size}, actor)
    if still:
        confirm_view(workshop, slug, still, actor)


@transaction.atomic
def confirm_view(workshop: Workshop, slug: str, still: Still, actor: Actor) -> None:
    """Declare that the calibration fits this picture, as after the floor is repainted."""
    camera, link = camera_or_404(workshop, slug)
    if camera.calibration is None:
        raise InputError("The camera is not calibrated yet.")
    if link.reference != still.version:
        make_reference(still)
        record(actor, gettext_noop("Calibration picture set"), camera.name, workshop=workshop)


def _update(workshop: Workshop, slug: str, fields: Mapping[str, Any], actor: Actor) -> None:
    def update(plan: Plan) -> Plan:
        cameras = (each.model_copy(update=fields) if each.slug == slug else each for each in plan.cameras)
        return plan.model_copy(update={"cameras": tuple(cameras)})

    edit_plan(workshop, update, actor)


def _assign(workshop: Workshop, slug: str, edge: Token | None, actor: Actor) -> None:
    camera, link = camera_or_404(workshop, slug)
    give_to_edge(link, camera.name, edge, actor)


def _check_name(plan: Plan, name: str, slug: str | None) -> None:
    if any(each.name.casefold() == name.casefold() and each.slug != slug for each in plan.cameras):
        raise InputError("There is already a camera called “%(name)s”.", name=name)
