"""Confirming a false detection, and ending that. Both are audited."""

from collections.abc import Sequence

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.accounts.callers import may
from twin.accounts.roles import Role
from twin.alarms.witnesses import WAIST_M
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.suppressions.likeness import cut_out
from twin.suppressions.models import Ending, Suppression
from twin.tracking.masks import SAME_IOU
from twin.walktests.basis import calibration_digest
from vision.arrays import Image
from vision.boxes import iou
from vision.errors import InputError
from vision.images import png_bytes

MOST_A_CAMERA = 50


@transaction.atomic
def confirm(workshop: Workshop, camera: Camera, image: Image, box_px: Sequence[float], actor: Actor) -> Suppression:
    """Stop counting a box of this picture. One that is already suppressed, and not paused, is not suppressed again."""
    if not may(actor, Role.SAFETY, writing=True):
        raise PermissionDenied(_("Only the safety role may confirm a false detection."))
    box = np.divide(box_px, image.shape[1::-1] * 2).clip(0, 1)
    in_force = list(workshop.suppressions.filter(ended=None, camera=camera.slug).defer("patch"))
    for other in in_force:
        if not other.pause and iou(box[None], np.array([other.box])).item() >= SAME_IOU:
            return other
    if len(in_force) >= MOST_A_CAMERA:
        raise InputError(
            "A camera has at most %(count)s suppressions. Undo some, or train the detector on the reviewed frames.",
            count=MOST_A_CAMERA,
        )
    x, y = _place(camera, box.tolist())
    suppression = workshop.suppressions.create(
        camera=camera.slug,
        camera_name=camera.name,
        calibration=calibration_digest(camera),
        box=box.round(5).tolist(),
        x=x,
        y=y,
        patch=png_bytes(cut_out(image, box.round(5).tolist())),
        confirmed_by=actor_name(actor)[:150],
    )
    place = {gettext_noop("place"): (None, None if x is None else f"{x:.1f}, {y:.1f} m")}
    record(actor, gettext_noop("False detection suppressed"), suppression, place, workshop)
    return suppression


@transaction.atomic
def end(suppression: Suppression, ending: Ending, actor: Actor = None) -> None:
    """Count whatever is detected there again."""
    values = {"ended": timezone.now(), "ending": ending, "ended_by": actor_name(actor)[:150], "patch": b"", "pause": ""}
    if Suppression.objects.filter(pk=suppression.pk, ended=None).update(**values):
        action = {
            Ending.UNDONE: gettext_noop("Suppression undone"),
            Ending.GONE: gettext_noop("Suppression lapsed, as its object went"),
        }.get(ending, gettext_noop("Suppression lapsed, as its camera changed"))
        record(actor, action, suppression, workshop=suppression.workshop)
    suppression.refresh_from_db()


def _place(camera: Camera, box: list[float]) -> tuple[float, float] | tuple[None, None]:
    if model := camera.model():
        x, y = model.to_floor(np.reshape(box, (2, 2)).mean(axis=0) * model.image_size, WAIST_M)[0].round(2).tolist()
        if np.isfinite([x, y]).all():
            return x, y
    return None, None
