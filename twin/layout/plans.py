"""Storing plans. Every change makes a new version, is audited, and reaches the running engine within a tick or two."""

import hashlib
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, record
from twin.accounts.models import Token
from twin.layout.assets import asset_folder
from twin.layout.changes import plan_changes
from twin.layout.models import CameraLink, PlanVersion, Workshop, stored_plan
from twin.plan.cameras import Camera
from twin.plan.files import checked
from twin.plan.workshop import Plan
from vision.errors import InputError
from vision.video.sources import is_recording, redact


def workshop_or_404(slug: str) -> Workshop:
    return get_object_or_404(Workshop, slug=slug)


@transaction.atomic
def create_workshop(plan: Plan, actor: Actor, *, since: datetime | None = None) -> Workshop:
    """Store a new workshop. The ``source`` of each camera goes to its link."""
    plan = checked(plan)
    try:
        with transaction.atomic():
            workshop = Workshop.objects.create(slug=plan.slug)
    except IntegrityError:
        raise InputError("There is already a workshop with the short name “%(slug)s”.", slug=plan.slug) from None
    _store(workshop, _without_sources(plan), since or timezone.now())
    record(actor, gettext_noop("Workshop added"), workshop, workshop=workshop)
    _link_cameras(workshop, plan, actor)
    return workshop


@transaction.atomic
def edit_plan(workshop: Workshop, change: Callable[[Plan], Plan], actor: Actor) -> Plan:
    """Apply ``change`` to the newest plan, under a lock, and bring ``workshop`` up to date.

    A camera that comes back with a ``source`` has it set ("" clears it); with None, it keeps the one it has.
    """
    workshop.refresh_from_db(from_queryset=Workshop.objects.select_for_update(no_key=True))
    old = workshop.plan
    plan = checked(_without_orphans(change(old), old))
    if plan.slug != workshop.slug:
        raise InputError("A workshop's short name cannot be changed.")
    new = _without_sources(plan)
    if new != old:
        _store(workshop, new, timezone.now())
        for action, subject, fields in plan_changes(old, new):
            record(actor, action, subject, fields, workshop)
        calibrations = {camera.slug: camera.calibration for camera in old.cameras}
        recalibrated = [camera.slug for camera in new.cameras if camera.calibration != calibrations.get(camera.slug)]
        workshop.camera_links.filter(slug__in=recalibrated).update(reference="")
    _link_cameras(workshop, plan, actor)
    return workshop.plan


@transaction.atomic
def delete_workshop(workshop: Workshop, actor: Actor) -> None:
    """Remove a workshop with its history and alarms. The audit log stays."""
    record(actor, gettext_noop("Workshop removed"), workshop, workshop=workshop)
    Token.objects.filter(workshop=workshop.slug, revoked=None).update(revoked=timezone.now())
    transaction.on_commit(partial(shutil.rmtree, asset_folder(workshop.slug), ignore_errors=True))
    workshop.delete()


def version_at(workshop: Workshop, time: float | datetime) -> PlanVersion:
    """The version in force then; the first one, for a time before the workshop was added."""
    moment = time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    versions = workshop.versions.defer("document")
    return versions.filter(valid_from__lte=moment).last() or versions.earliest("number")


def plan_at(workshop: Workshop, time: float | datetime) -> Plan:
    return version_at(workshop, time).plan


def _without_orphans(plan: Plan, old: Plan) -> Plan:
    """A zone that is removed takes with it whatever the shifts selected in it."""
    gone = {zone.slug for zone in old.zones} - {zone.slug for zone in plan.zones}
    if not gone:
        return plan
    shifts = [
        shift.model_copy(update={"operations": {zone: op for zone, op in shift.operations.items() if zone not in gone}})
        for shift in plan.shifts
    ]
    return plan.model_copy(update={"shifts": tuple(shifts)})


def _without_sources(plan: Plan) -> Plan:
    def public(camera: Camera) -> Camera:
        if camera.source is None:
            return camera
        recording = bool(camera.source) and is_recording(camera.source)
        return camera.model_copy(update={"source": None, "recording": recording})

    return plan.model_copy(update={"cameras": tuple(map(public, plan.cameras))})


def _store(workshop: Workshop, plan: Plan, since: datetime) -> None:
    document = plan.model_dump_json()
    workshop.name, workshop.time_zone = plan.name, plan.time_zone
    workshop.version += 1
    workshop.digest = hashlib.sha256(document.encode()).hexdigest()
    workshop.save()
    workshop.versions.filter(valid_until=None).update(valid_until=since)
    workshop.versions.create(number=workshop.version, valid_from=since, document=document, digest=workshop.digest)
    stored_plan(workshop.digest)  # a version that could not be read back must not be committed


def _link_cameras(workshop: Workshop, plan: Plan, actor: Actor) -> None:
    workshop.camera_links.exclude(slug__in=[camera.slug for camera in plan.cameras]).delete()
    links = {link.slug: link for link in workshop.camera_links.all()}
    for camera in plan.cameras:
        link = links.get(camera.slug) or CameraLink.objects.create(workshop=workshop, slug=camera.slug)
        if camera.source is not None and camera.source != link.source:
            change = {"source": (redact(link.source), redact(camera.source))}
            record(actor, gettext_noop("Camera source set"), camera.name, change, workshop)
            link.source = camera.source
            link.save(update_fields=["source"])
