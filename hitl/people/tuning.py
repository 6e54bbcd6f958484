"""Changing how a workshop's person detector learns."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext_noop

from hitl.people.models import Tuning
from twin.accounts.audit import Actor, record
from twin.alarms.models import Kind
from twin.alarms.raising import close_alarms
from twin.layout.models import Workshop

FIELDS = ("fit_automatically", "audit_percent", "hourly_samples", "suspect_frames", "suspect_px", "suspect_percent")


@transaction.atomic
def retune(workshop: Workshop, values: Mapping[str, object], actor: Actor) -> Tuning:
    """``values`` have been validated."""
    tuning = Tuning.of(workshop)
    changes = {name: (getattr(tuning, name), value) for name, value in values.items() if getattr(tuning, name) != value}
    for name, (_, value) in changes.items():
        setattr(tuning, name, value)
    if "audit_percent" in changes:
        tuning.audit_after = None
        if not tuning.audit_percent:  # no check would ever close them
            close_alarms(workshop, Kind.MISSES_PEOPLE)
    if changes:
        tuning.save()
        record(actor, gettext_noop("Detector settings changed"), workshop.name, changes, workshop)
    return tuning
