"""Records as a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import starmap
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from inspection.quality.classes import TITLES
from inspection.quality.defects import marking_of, measure
from inspection.quality.models import Decision, Reason, Record, Route, Source, Tier, Verdict
from inspection.quality.selection import following
from twin.layout.models import Workshop
from twin.registry.models import Version
from twin.spreadsheets import Row, csv_response, excel_response
from vision.errors import InputError

MOST_EXCEL_ROWS = 100_000  # a workbook is made whole before any of it is sent
AT_ONCE = 5000
RECORD_FIELDS = (
    *(
        "id",
        "time",
        "part__code",
        "part__batch__code",
        "product__name",
        "station",
        "shift",
        "verdict",
        "route",
        "label",
    ),
    *("concession", "decided_by", "boxes", "labels", "mm_per_px", "scan", "version__number", "model_label"),
    *("confidence", "anomaly", "took_ms", "late", "replaced", "source", "name"),
)


def export_records(workshop: Workshop, records: QuerySet[Record], excel: bool) -> HttpResponseBase:
    if excel and records.values("id")[MOST_EXCEL_ROWS:].exists():
        raise InputError(
            "Excel exports hold up to %(limit)s records. Narrow the filters, or export CSV.", limit=MOST_EXCEL_ROWS
        )
    zone, plan, versions = workshop.tzinfo, workshop.plan, cache(lambda number: Version(number=number).name)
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

    stations, shifts = ({each.slug: each.name for each in some} for some in (plan.workstations, plan.shifts))

    def row(record: Any, history: list[Any]) -> Row:
        last, marked = history[-1], marking_of(record, history)
        defects = measure(record, marked.boxes or [], marked.labels or [])
        return (
            *(record.id, record.time.astimezone(zone), record.part__code, record.part__batch__code),
            *(record.product__name, stations.get(record.station, record.station)),
            *(shifts.get(record.shift, record.shift), verdicts[record.verdict], routes[record.route]),
            *(titles.get(record.label, record.label), yes if record.concession else None, tiers[record.decided_by]),
            *(last.by, last.note or reasons.get(last.reason), len(defects)),
            max((defect.length_mm for defect in defects if defect.length_mm), default=None),
            record.version__number and versions(record.version__number),
            titles.get(record.model_label, record.model_label),
            *(record.confidence, record.anomaly, record.took_ms, yes if record.late else None),
            *(yes if record.replaced else None, sources[record.source], record.name),
        )

    rows, name = starmap(row, _in_pages(records)), f"quality-{workshop.slug}"
    if excel:
        return excel_response(f"{name}.xlsx", {_("Records"): (header, rows)})
    return csv_response(f"{name}.csv", header, rows)


def _in_pages(records: QuerySet[Record]) -> Iterator[tuple[Any, list[Any]]]:
    """Each with its decisions, as plain rows: models would cost five times as much.

    No query stays open while a slow download runs.
    """
    rest = records
    while page := list(rest.values_list(*RECORD_FIELDS, named=True)[:AT_ONCE]):
        histories = defaultdict(list)
        decisions = Decision.objects.filter(record__in=[record.id for record in page])
        for decision in decisions.values_list("record_id", "by", "note", "reason", "boxes", "labels", named=True):
            histories[decision.record_id].append(decision)
        yield from ((record, histories[record.id]) for record in page)
        rest = following(records, page[-1].id, page[-1].time)
