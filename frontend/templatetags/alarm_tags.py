"""Alarms and limits in templates."""

from datetime import UTC, datetime

from django import template
from django.utils.translation import gettext as _

from twin.alarms import wording
from twin.outbox.messages import has_receivers
from twin.plan.limits import Limits, Zone

register = template.Library()
register.filter("measure", wording.measure)
register.filter("origin", wording.origin)
register.filter("has_receivers", has_receivers)


@register.filter
def from_unix(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)


@register.filter
def operation_name(zone: Zone, slug: str | None) -> str:
    return operation.name if (operation := zone.operation(slug or "")) else slug or _("Normal work")


@register.filter
def phrases(limits: Limits) -> list[str]:
    """Each limit that is set, in a few words."""
    if limits.no_entry:
        return [_("No entry")]
    said = [
        limits.max_people is not None and _("At most %(count)s") % {"count": limits.max_people},
        limits.warn_people is not None and _("Warn from %(count)s") % {"count": limits.warn_people},
        limits.max_density is not None and _("At most %(density)s per m²") % {"density": f"{limits.max_density:g}"},
        limits.no_lone_working and _("No working alone"),
        limits.max_stay_s is not None and _("Stay up to %(time)s") % {"time": wording.duration(limits.max_stay_s)},
    ]
    return [phrase for phrase in said if phrase]
