"""Records as a spreadsheet."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from inspection.quality.classes import TITLES
from inspection.quality.defects import defects_of
from inspection.quality.models import Reason, Record, Route, Source, Tier, Verdict
from inspection.quality.selection import page_of
from twin.layout.models import Workshop
from twin.spreadsheets import Row, csv_response, excel_response
from vision.errors import InputError

MOST_EXCEL_ROWS = 100_000  # a workbook is made whole before any of it is sent
AT_ONCE = 500


def export_records(workshop: Workshop, records: QuerySet[Record], excel: bool) -> HttpResponseBase:
    if excel and records.values("id")[MOST_EXCEL_ROWS:].exists():
        raise InputError(
            "Excel exports hold up to %(limit)s records. Narrow the filters, or export CSV.", limit=MOST_EXCEL_ROWS
        )
    zone = workshop.tzinfo
    header = (
        *(_("Record"), _("Time (%(zone)s)") % {"zone": zone}, _("Part"), _("Batch or coil"), _("Product")),
        *(_("Station"), _("Shift"), _("Verdict"), _("Route"), _("Class"), _("Concession"), _("Decided by")),
        *(_("Name"), _("Reason"), _("Defects"), _("Largest defect (mm)"), _("Model version"), _("The model's class")),
        *(_("Confidence"), _("Anomaly"), _("Time taken (ms)"), _("Late"), _("Replaced"), _("Source"), _("File")),
    )
    verdicts, routes, tiers, sources, reasons = (
        {value: str(title) for value, title in choices.choices} for choices in (Verdict, Route, Tier, Source, Reason)
    )
    titles, yes = {label: str(title) for label, title in TITLES.items()}, _("yes")

    def row(record: Record) -> Row:
        part, last, defects = record.part, list(record.decisions.all())[-1], defects_of(record)
        return (
            *(record.pk, record.time.astimezone(zone), part.code, part.batch and part.batch.code, record.product.name),
            *(record.station_name, record.shift_name, verdicts[record.verdict], routes[record.route]),
            *(titles.get(record.label, record.label), yes if record.concession else None, tiers[record.decided_by]),
            *(last.by, last.note or reasons.get(last.reason), len(defects)),
            max((defect.length_mm for defect in defects if defect.length_mm), default=None),
            *(record.version and record.version.name, titles.get(record.model_label, record.model_label)),
            *(record.confidence, record.anomaly, record.took_ms, yes if record.late else None),
            *(yes if record.replaced else None, sources[record.source], record.name),
        )

    rows, name = map(row, _in_pages(records)), f"quality-{workshop.slug}"
    if excel:
        return excel_response(f"{name}.xlsx", {_("Records"): (header, rows)})
    return csv_response(f"{name}.csv", header, rows)


def _in_pages(records: QuerySet[Record]) -> Iterator[Record]:
    """No query stays open while a slow download runs."""
    page, more = page_of(records, None, AT_ONCE)
    yield from page
    while more:
        page, more = page_of(records, page[-1].pk, AT_ONCE)
        yield from page
