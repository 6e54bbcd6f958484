"""Which limits apply to a zone, given what people, machines and the calendar say is going on in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from twin.plan.limits import RELAXED_S, Limits, Zone
from twin.rules.shifts import ShiftSpan

Source: TypeAlias = Literal["page", "api", "shift"]
Reason: TypeAlias = Literal["normal", "selected", "conflict", "stale"]


@dataclass(frozen=True, slots=True)
class Claim:
    """One source's word on the operation in progress."""

    source: Source
    operation: str  # a slug; empty for normal work
    until: float | None
    by: str = ""
    overrides_shift: bool = False

    def lapsed(self, time: float) -> bool:
        return self.until is not None and self.until <= time


@dataclass(frozen=True, slots=True)
class Choice:
    limits: Limits
    reason: Reason
    operation: str | None  # the slug of the operation whose limits these are, if they are one operation's
    claims: tuple[Claim, ...]

    @property
    def in_doubt(self) -> bool:
        return self.reason in ("conflict", "stale")


def strictest(options: Iterable[Limits]) -> Limits:
    """Each limit at the tightest that any of the options sets."""
    options = list(options)
    fields: dict[str, object] = {}
    for name in Limits.model_fields:
        values = [value for option in options if (value := getattr(option, name)) is not None]
        if values:
            fields[name] = any(values) if isinstance(values[0], bool) else min(values)
    return Limits.model_validate(fields)


def relaxes(limits: Limits, usual: Limits) -> bool:
    """Whether ``limits`` allow anything that the ``usual`` ones forbid."""
    if limits.no_entry:
        return False
    own, both = strictest([limits]), strictest([limits, usual])
    return own.model_copy(update={"warn_people": both.warn_people}) != both


def shift_claims(zone: Zone, spans: Iterable[ShiftSpan]) -> list[Claim]:
    return [
        Claim("shift", span.shift.operations[zone.slug], span.end, span.shift.name)
        for span in spans
        if zone.slug in span.shift.operations
    ]


def longest_switch_s(zone: Zone, slug: str, overrides_shift: bool = False) -> float | None:
    """How long one switch may last; None where it can relax nothing, and so need not end."""
    operation = zone.operation(slug)
    if operation is None:
        return RELAXED_S if overrides_shift else None
    return operation.lasts_s if overrides_shift or relaxes(operation, zone) else None


def choose(zone: Zone, claims: Sequence[Claim], time: float) -> Choice:
    """The limits in force.

    A person's switch and a shift simply end. A machine that stops repeating itself has gone stale: anything may be
    going on, so the strictest of all the zone's limits apply. Sources that disagree get the strictest of theirs.
    """
    claims = tuple(claim for claim in claims if claim.source == "api" or not claim.lapsed(time))
    if any(claim.overrides_shift for claim in claims):
        claims = tuple(claim for claim in claims if claim.source != "shift")
    options: dict[str, Limits] = {**{operation.slug: operation for operation in zone.operations}, "": zone}
    named = list(dict.fromkeys(claim.operation for claim in claims))
    reason: Reason
    if any(claim.lapsed(time) or claim.operation not in options for claim in claims):
        reason, named = "stale", list(options)
    elif len(named) > 1:
        reason = "conflict"
    else:
        slug = named[0] if named else ""
        return Choice(options[slug], "selected" if slug else "normal", slug or None, claims)
    limits = strictest(options[slug] for slug in named)
    winner = next((slug for slug in sorted(named) if not relaxes(options[slug], limits)), "")
    return Choice(limits, reason, winner or None, claims)
