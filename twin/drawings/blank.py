"""The plan that a new workshop starts with."""

from django.utils.text import slugify

from twin.layout.models import Workshop
from twin.plan.files import parse_plan
from twin.plan.shapes import unused_slug
from twin.plan.workshop import Plan

# A plan must have a floor. This one lies round the origin, where no typed rectangle does, so it can be told from one.
STAND_IN_FLOOR = ((-15.0, -10.0), (15.0, -10.0), (15.0, 10.0), (-15.0, 10.0))


def new_plan(name: str, time_zone: str, size_m: tuple[float, float] | None) -> Plan:
    taken = set(Workshop.objects.values_list("slug", flat=True))
    floor = [(0, 0), (size_m[0], 0), size_m, (0, size_m[1])] if size_m else STAND_IN_FLOOR
    slug = unused_slug(slugify(name)[:40] or "workshop", taken)
    return parse_plan({"slug": slug, "name": name, "time_zone": time_zone, "floor": floor})


def is_blank(plan: Plan) -> bool:
    return plan.floor == STAND_IN_FLOOR and not (plan.walls or plan.machines or plan.zones or plan.backdrop)
