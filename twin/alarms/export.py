"""Alarms as a spreadsheet."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from twin.alarms.models import Alarm, Kind
from twin.alarms.wording import measure
from twin.layout.models import Workshop
from twin.spreadsheets import Row, csv_response


def alarms_csv(workshop: Workshop, alarms: QuerySet[Alarm]) -> StreamingHttpResponse:
    zone = workshop.tzinfo
    header = (
        *(_("Number"), _("Kind"), _("Place"), _("Operation"), _("Opened (%(zone)s)") % {"zone": zone}),
        *(pgettext("time of", "Ended"), _("Duration (s)"), _("Peak"), _("Limit"), _("Unit")),
        *(pgettext("time of", "Acknowledged"), _("Acknowledged by"), _("Note"), pgettext("time of", "Escalated")),
        *(_("Shelved"), _("False alarm"), _("Why it was false"), _("Source"), _("Detail")),
    )
    kinds = {kind.value: str(kind.label) for kind in Kind}
    units: dict[str, str] = {Kind.DENSITY: _("people/m²"), Kind.STAY: _("seconds")}
    people, yes, simulated, recording, live = _("people"), _("yes"), _("Simulated"), _("Recording"), _("Live")

    def local(time: datetime | None) -> datetime | None:
        return time and time.astimezone(zone)

    def rows() -> Iterator[Row]:
        for alarm in alarms.iterator():
            yield (
                *(alarm.pk, kinds[alarm.kind], alarm.name, alarm.operation, local(alarm.opened), local(alarm.closed)),
                round(alarm.duration_s, 1) if alarm.closed else None,
                *(alarm.peak, alarm.limit, None if alarm.peak is None else units.get(alarm.kind, people)),
                *(local(alarm.acknowledged), alarm.acknowledged_by, alarm.note, local(alarm.escalated)),
                *(yes if alarm.shelved else None, yes if alarm.false_alarm else None, alarm.false_note),
                simulated if alarm.simulated else recording if alarm.recording else live,
                measure(alarm) if alarm.detail else None,
            )

    return csv_response(f"alarms-{workshop.slug}.csv", header, rows())
