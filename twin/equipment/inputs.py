"""What the line's inputs do to the twin, whichever way they come. All of it writes to the database."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from twin.equipment import handlers
from twin.equipment.models import MAX_PART, Trigger
from twin.layout.models import Workshop
from twin.operations.switching import doubt, switch
from twin.outbox.models import Receiver, stored_problem
from twin.workstations.parts import set_part
from vision.errors import InputError

SENDER_PREFIX = "link:"


def sender_of(link: Receiver) -> str:
    return f"{SENDER_PREFIX}{link.pk}"


def take_operation(link: Receiver, workshop: Workshop, zone: str, operation: str | None, lasts_s: float) -> None:
    """None, or an operation that the zone does not have, gives it its strictest limits."""
    if (found := workshop.plan.zone(zone)) is None:
        raise InputError("There is no zone “%(zone)s”.", zone=zone[:50])
    if operation is None or (operation and found.operation(operation) is None):
        doubt(workshop, found, sender_of(link), link.name)
    else:
        switch(workshop, found, operation, link.name, lasts_s, machine=sender_of(link))


def take_part(workshop: Workshop, station: str, part: str) -> None:
    """An id that cannot be read still means that the last part has gone."""
    if (place := workshop.plan.workstation(station)) is None:
        raise InputError("There is no workstation “%(station)s”.", station=station[:50])
    known = part if readable(part) else ""
    if place.kind == "work":
        set_part(workshop, station, known)
    for handler in handlers.part_handlers:
        handler(workshop, station, known)
    _check_part(part)


def take_trigger(trigger: Trigger, refusal: InputError | None = None) -> None:
    """Store a new trigger and start its inspection. If that cannot be done, its route is hold when this returns."""
    part, trigger.part = trigger.part, trigger.part if readable(trigger.part) else ""
    trigger.save()
    try:
        station = trigger.workshop.plan.workstation(trigger.station)
        if refusal:
            raise refusal
        if station is None or station.kind != "inspection":
            raise InputError("There is no inspection station “%(station)s”.", station=trigger.station)
        _check_part(part)
        if timezone.now() < trigger.act_by:
            with transaction.atomic():
                for handler in handlers.trigger_handlers:
                    handler(trigger)
    except InputError as error:
        trigger.route = "hold"
        hold(Trigger.objects.filter(pk=trigger.pk), error)


def hold(triggers: QuerySet[Trigger], why: InputError | None = None) -> None:
    triggers.update(route="hold", problem=stored_problem(why or InputError("No verdict came in time.")))


def readable(part: str) -> bool:
    return len(part) <= MAX_PART and part.isprintable() and "\N{REPLACEMENT CHARACTER}" not in part


def _check_part(part: str) -> None:
    if not readable(part):
        raise InputError("A part's id must be one line of at most %(limit)s characters.", limit=MAX_PART)
