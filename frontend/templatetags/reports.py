"""Report figures as people read them."""

import datetime as dt
from itertools import accumulate

from django import template
from django.utils.translation import gettext_lazy as _

from twin.history.ledger import Figures
from twin.history.periods import moment

register = template.Library()
register.filter("moment", moment)

STAY_LENGTHS = (_("Under 1 min"), _("1 to 5 min"), _("5 to 15 min"), _("15 to 60 min"), _("Over an hour"))


@register.filter
def known(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}" if isinstance(value, float) else f"{value:,}"


@register.filter
def seen_share(figures: Figures) -> str:
    """Rounded down, so that 100% means no gap at all."""
    return f"{1000 * figures['covered_s'] // figures['period_s'] / 10:g}%" if figures["period_s"] else "–"


@register.simple_tag
def stay_lengths() -> tuple[object, ...]:
    return STAY_LENGTHS


@register.filter
def stay_bands(figures: Figures) -> list[tuple[object, int, str, str]]:
    """Each length's label and count, and the start and width of its part of a bar."""
    counts = figures["stays_by_length"]
    total = sum(counts) or 1
    return [
        (label, count, f"{(end - count) / total:.2%}", f"{count / total:.2%}")
        for label, count, end in zip(STAY_LENGTHS, counts, accumulate(counts), strict=True)
    ]


@register.filter
def unix(time: dt.datetime) -> str:
    return str(int(time.timestamp()))
