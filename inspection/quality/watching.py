"""Each station's yield on the map, and the alarm when its p-chart is out of control."""

from collections.abc import Callable
from datetime import datetime
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext

from inspection.quality.control import RUN
from inspection.quality.figures import Group, charted, period_of, totals_of
from inspection.quality.models import Station, Tally
from inspection.quality.models.products import station_name
from inspection.quality.stations import places_of
from inspection.quality.tallies import DAY, HOUR, start_of
from twin.alarms.models import Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.layout.models import Workshop
from twin.live.snapshots import current_snapshot
from twin.snapshots import StationSnapshot
from twin.workstations.status import UNKNOWN, set_status

BADGE_LASTS_S = 15
LATEST_GROUPS = 2  # an hour that has only just begun cannot show that the trouble is over


def show_yields(workshop: Workshop, now: datetime) -> None:
    places = places_of(workshop)
    for station in workshop.inspection_stations.filter(slug__in=places):
        set_status(workshop, station.slug, badge_of(station, now), BADGE_LASTS_S)


def camera_works(station: Station) -> bool:
    cameras = current_snapshot(station.workshop).get("cameras", {})
    return station.camera in cameras and cameras[station.camera]["status"] in ("ok", "uncalibrated")


def badge_of(station: Station, now: datetime) -> StationSnapshot:
    """Today's yield."""
    workshop = station.workshop
    if station.camera and not camera_works(station):
        return UNKNOWN
    today = start_of(now, DAY, workshop.tzinfo)
    counts = totals_of(Tally.objects.filter(workshop=workshop, hours=DAY, start=today, station=station.slug))
    if counts.pass_rate is None:
        return StationSnapshot(state="unknown", text="", note="waiting")
    alarmed = workshop.alarms.filter(kind=Kind.OUT_OF_CONTROL, subject=station.slug, closed=None).exists()
    return StationSnapshot(state="over" if alarmed else "ok", text=percent(counts.pass_rate))


def percent(share: float) -> str:
    """Only all or nothing shows as 100% or 0%."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}".replace(".0%", "%")


def watch_control(workshop: Workshop) -> None:
    """A chart for each product at each station, over the days that the charts' page opens with."""
    tallies, places = period_of(workshop, {}).checked().tallies(HOUR), places_of(workshop)
    products, alarmed = workshop.products.in_bulk(), set()
    for product_id, station in tallies.values_list("product", "station").distinct():
        product = products[product_id]
        groups, centre = charted(tallies.filter(product=product, station=station))
        if centre is not None and (signalling := [each for each in groups[-LATEST_GROUPS:] if each.signal]):
            query = urlencode({"product": product.slug, "station": station})
            open_alarm(
                workshop,
                Kind.OUT_OF_CONTROL,
                station,
                " · ".join(filter(None, [station_name(workshop, station), product.name])),
                _wording(signalling[-1], centre),
                about=product.slug,
                link=f"{reverse('quality_charts', args=[workshop.slug])}?{query}",
                xy=places[station].position if station in places else None,
            )
            alarmed.add((station, product.slug))
    still_open = workshop.alarms.filter(kind=Kind.OUT_OF_CONTROL, closed=None).values_list("subject", "about")
    for station, slug in set(still_open) - alarmed:
        close_alarms(workshop, Kind.OUT_OF_CONTROL, station, about=slug)


def _wording(group: Group, centre: float) -> Callable[[], str]:
    fields = {"defective": group.defective, "inspected": group.inspected, "usual": percent(centre), "hours": RUN}
    if group.signal == "run":
        return lambda: gettext("For %(hours)s hours running, more than the usual %(usual)s were defective.") % fields
    return lambda: gettext("%(defective)s of %(inspected)s were defective in an hour; %(usual)s is usual.") % fields
