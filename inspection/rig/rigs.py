"""Adding, changing and removing rigs."""

from django.db import transaction
from django.utils.translation import gettext_noop

from inspection.quality.models import Station
from inspection.rig.models import Rig
from inspection.rig.panel import check_idle
from twin.accounts.audit import Actor, record


@transaction.atomic
def save_rig(rig: Rig, actor: Actor) -> Rig:
    old = Rig.objects.filter(pk=rig.pk).first()
    if old:
        check_idle(old)
    rig.save()
    before = _described(old) if old else {}
    changes = {name: (before.get(name), value) for name, value in _described(rig).items()}
    record(actor, gettext_noop("Rig set up"), rig, changes, rig.workshop)
    return rig


@transaction.atomic
def delete_rig(rig: Rig, actor: Actor) -> None:
    """Its plans go with it. The records of its scans stay."""
    check_idle(rig)
    record(actor, gettext_noop("Rig deleted"), rig, workshop=rig.workshop)
    rig.delete()


def check_station_idle(station: Station) -> None:
    """A scan needs its station until it has its record."""
    for rig in Rig.objects.filter(workshop=station.workshop, station=station.slug):
        check_idle(rig)


def _described(rig: Rig) -> dict[str, object]:
    return {
        gettext_noop("station"): rig.station,
        gettext_noop("connection"): " ".join(map(str, [*rig.connection.values(), rig.first_register])),
        gettext_noop("soft limits"): f"X {rig.x_min:g}…{rig.x_max:g}, Y {rig.y_min:g}…{rig.y_max:g}",
        gettext_noop("feed"): f"{rig.jog_feed}, {rig.max_feed}",
    }
