"""Reports as spreadsheets. An empty cell is unknown."""

import datetime as dt
from collections.abc import Iterator
from typing import Literal, TypeAlias

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from twin.history.ledger import Figures, Totals
from twin.history.periods import Span, day_of, within
from twin.history.recording import SITE
from twin.history.reports import Review
from twin.spreadsheets import Row, Table, csv_response, excel_response

TableName: TypeAlias = Literal["zones", "days", "series", "crossings"]
TABLES: tuple[TableName, ...] = ("zones", "days", "series", "crossings")


def table_titles() -> dict[TableName, str]:
    return {
        "zones": _("By zone and shift"),
        "days": _("By zone and day"),
        "series": _("Over time"),
        "crossings": _("Crossings"),
    }


def csv_download(review: Review, zone: str, table: TableName) -> HttpResponseBase:
    header, rows = _table(review, zone, table)
    return csv_response(f"{_file_stem(review)}-{table}.csv", header, list(rows))


def excel_download(review: Review, zone: str) -> HttpResponseBase:
    sheets = {title: _table(review, zone, table) for table, title in table_titles().items()}
    return excel_response(f"{_file_stem(review)}.xlsx", sheets)


def _table(review: Review, zone: str, table: TableName) -> Table:
    review.check_zone(zone)
    areas = {SITE: _("Whole floor"), **review.zone_names}
    if table == "zones":
        by_shift = (
            (shift, name, totals.zone(slug)) for shift, totals in _shifts(review) for slug, name in areas.items()
        )
        return [_("Shift"), _("Zone"), *_header()], ([shift, name, *_cells(some)] for shift, name, some in by_shift)
    if table == "days":
        by_day = ((day, name, totals.zone(slug)) for day, totals in _days(review) for slug, name in areas.items())
        return [_("Day"), _("Zone"), *_header()], ([day, name, *_cells(some)] for day, name, some in by_day)
    if table == "series":
        return [_("From"), _("UTC offset"), _("Zone"), *_header()], _step_rows(review, zone, areas[zone])
    return [_("Day"), _("Shift"), _("Line"), _("Forward"), _("Backward")], _crossing_rows(review)


def _shifts(review: Review) -> Iterator[tuple[str, Totals]]:
    if len(review.shifts) > 1 or not review.has_shifts:
        yield _("All"), review.ledger.over(review.spans)
    if review.has_shifts:
        yield from ((review.shift_names[slug], review.ledger.over(spans)) for slug, spans in review.shifts.items())


def _days(review: Review) -> Iterator[tuple[dt.date, Totals]]:
    for day in review.days:
        if spans := within(review.spans, day):
            yield day_of(day.start, review.workshop.tzinfo), review.ledger.over(spans)


def _step_rows(review: Review, zone: str, name: str) -> Iterator[Row]:
    for step in review.steps:
        if spans := within(review.spans, step):
            start = dt.datetime.fromtimestamp(step.start, review.workshop.tzinfo)
            # The offset tells apart the two hours that share a clock time when the clocks go back.
            yield [start, f"UTC{start:%z}", name, *_cells(review.ledger.over(spans).zone(zone))]


def _crossing_rows(review: Review) -> Iterator[Row]:
    """A shift belongs to the day on which it starts."""
    shifts = review.shifts if review.has_shifts else {"": review.days}
    workings: list[tuple[Span, str]] = sorted((span, slug) for slug, spans in shifts.items() for span in spans)
    for span, slug in workings:
        day, shift = day_of(span.start, review.workshop.tzinfo), review.shift_names.get(slug) or _("All")
        for line in review.lines(review.ledger.over([span])):
            yield [day, shift, line["name"], line["forward"], line["backward"]]


def _header() -> list[str]:
    return [
        _("Length (s)"),
        _("Seen at all (s)"),
        _("Seen in full (s)"),
        _("Average people"),
        pgettext("counted, not allowed", "Most people"),
        _("Over limit (s)"),
        _("Working alone (s)"),
        _("Stays"),
        _("Average stay (s)"),
        _("Longest stay (s)"),
        _("Alarms"),
        _("False alarms"),
        _("Not acknowledged"),
        _("Median time to acknowledge (s)"),
        _("Longest time to acknowledge (s)"),
    ]


def _cells(figures: Figures) -> list[object]:
    return [value for name, value in figures.items() if name != "stays_by_length"]


def _file_stem(review: Review) -> str:
    first, last = (day_of(time, review.workshop.tzinfo) for time in (review.period.start, review.period.end - 1))
    return f"{review.workshop.slug}-{first}" + ("" if first == last else f"-to-{last}")
