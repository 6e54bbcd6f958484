"""How a link is doing, as its page and the API show it."""

from datetime import timedelta
from typing import Any, Literal

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop
from pydantic import BaseModel

from twin.equipment.models import LinkStatus
from twin.equipment.register_map import Row, stored_rows, subjects
from twin.layout.models import Workshop
from twin.outbox.models import Kind, Receiver

STALE_AFTER = timedelta(seconds=5)
DOUBTS = {
    "stopped": gettext_noop("The engine is not running."),
    "gone": gettext_noop("This is no longer in the floor plan."),
    "unknown": gettext_noop("Working cameras do not cover the zone."),
    "simulated": gettext_noop("The workshop is simulated."),
    "recording": gettext_noop("A camera of the zone plays a recording."),
    "unverified": gettext_noop("The zone has no valid walk test."),
    "misses": gettext_noop("A camera of the zone has been missing people."),
}


class Shown(BaseModel):
    """A row of a register map, or an MQTT topic, with its newest value."""

    signal: str
    label: str
    subject: str = ""
    subject_name: str = ""
    inward: bool = True
    place: str  # the register's number, as 40001 for holding register 0; or the topic below the prefix
    row: Row | None = None
    value: int | str | None
    at: float | None = None
    note: str


class LinkView(BaseModel):
    id: int
    name: str
    kind: str
    destination: str
    state: Literal["off", "waiting", "connected", "lost"]
    problem: str
    values: list[Shown]


def all_links() -> QuerySet[Receiver]:
    return Receiver.objects.filter(Q(kind=Kind.MODBUS) | Q(kind=Kind.MQTT, settings__inputs=True))


def links_of(workshop: Workshop) -> QuerySet[Receiver]:
    return all_links().filter(Q(workshop=workshop) | Q(workshop=None)).select_related("status")


def view_of(link: Receiver, workshop: Workshop) -> LinkView:
    """Values that are old, or from before an edit, are not shown."""
    status: LinkStatus | None = getattr(link, "status", None)
    if status and not (link.enabled and max(link.changed, timezone.now() - STALE_AFTER) < status.seen):
        status = None
    state = "connected" if status and status.connected else "lost" if status and status.problem else "waiting"
    values = status.values if status else []
    return LinkView(
        id=link.pk,
        name=link.name,
        kind=link.kind,
        destination=link.destination,
        state=state if link.enabled else "off",
        problem=status.problem_text if status else "",
        values=_registers(link, workshop, values) if link.kind == Kind.MODBUS else _topics(workshop, values),
    )


def _registers(link: Receiver, workshop: Workshop, values: list[dict[str, Any]]) -> list[Shown]:
    rows, names, shown = stored_rows(link.settings), subjects(workshop.plan), []
    for row, live in zip(rows, values if len(values) == len(rows) else [{}] * len(rows), strict=True):
        name = names[row.meaning.about].get(row.subject)
        doubt = "gone" if name is None else str(live.get("doubt", ""))
        shown.append(
            Shown(
                signal=row.signal,
                label=str(row.meaning.label),
                subject=row.subject,
                subject_name=name or row.subject,
                inward=row.meaning.inward,
                place=row.place.reference,
                row=row,
                value=live.get("value"),
                note=gettext(DOUBTS[doubt]) if doubt else "",
            )
        )
    return shown


def _topics(workshop: Workshop, values: list[dict[str, Any]]) -> list[Shown]:
    return [
        Shown(
            signal=heard["topic"].split("/")[2],
            label=heard["topic"],
            place=heard["topic"],
            value=heard["value"],
            at=heard["at"],
            note=LinkStatus(problem=heard["problem"]).problem_text,
        )
        for heard in sorted(values, key=lambda heard: heard["topic"])
        if heard["topic"].startswith(f"{workshop.slug}/")
    ]
