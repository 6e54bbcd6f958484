"""In an evacuation: how many are still where."""

import time
from typing import Literal

from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from twin.history.models import LastSeen
from twin.history.sightings import ELSEWHERE, Areas, Count, Memory, Sighting, is_watched, worth_telling
from twin.layout.models import Workshop
from twin.live.snapshots import fresh

URGENCY = ("occupied", "unseen", "clear")


class MusterArea(TypedDict):
    slug: str  # empty for the floor outside every zone
    name: str
    status: Literal["occupied", "unseen", "clear"]
    count: int | None  # a lower bound unless covered; null when no camera sees it
    covered: bool
    verified: bool  # false until its walk test is signed off
    earlier: list[Sighting]  # for an area that is not in full view: its last counts, oldest first


class Muster(TypedDict):
    time: float
    live: bool  # the engine is running
    total: int | None  # each person once, though zones may overlap; null when nothing can be seen
    lower_bound: bool
    areas: list[MusterArea]
    positions: list[list[float]]
    plan_version: int


def muster_now(workshop: Workshop) -> Muster:
    snapshot = newest.snapshot if (newest := fresh(workshop.slug)) else None
    now = snapshot["time"] if snapshot else time.time()
    areas = Areas(workshop.plan)
    counts = areas.count(snapshot) if snapshot else dict.fromkeys(areas.slugs, Count(None, False))
    memories = last_seen(workshop)
    names = {zone.slug: zone.name for zone in workshop.plan.zones}
    names[ELSEWHERE] = _("Outside any zone") if names else _("Whole floor")
    unverified = {slug for slug, zone in snapshot["zones"].items() if zone.get("verified") is False} if snapshot else ()
    listed = [
        MusterArea(
            slug=slug,
            name=names[slug],
            status="occupied" if count.people else "clear" if count.covered else "unseen",
            count=count.people,
            covered=count.covered,
            verified=slug not in unverified,
            earlier=worth_telling(memories.get(slug), count, now),
        )
        for slug, count in counts.items()
    ]
    return Muster(
        time=now,
        live=snapshot is not None,
        total=len(snapshot["people"]) if snapshot and is_watched(snapshot) else None,
        lower_bound=not (snapshot and snapshot["complete"] and all(count.covered for count in counts.values())),
        areas=sorted(listed, key=_urgency),
        positions=[[person["x"], person["y"]] for person in snapshot["people"]] if snapshot else [],
        plan_version=workshop.version,
    )


def _urgency(area: MusterArea) -> tuple[int, bool]:
    """Not by count, which would reshuffle the list with every step that someone takes."""
    return URGENCY.index(area["status"]), not any(sighting["count"] for sighting in area["earlier"])


def last_seen(workshop: Workshop) -> dict[str, Memory]:
    return LastSeen.objects.filter(workshop=workshop).values_list("areas", flat=True).first() or {}
