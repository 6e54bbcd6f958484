"""Tables as downloads that open safely in Excel."""

import csv
import datetime as dt
import io
import math
import re
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TypeAlias

import xlsxwriter
from asgiref.sync import sync_to_async
from django.http import FileResponse, StreamingHttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header

Row: TypeAlias = Sequence[object]
Table: TypeAlias = tuple[Row, Iterable[Row]]  # the header, then the rows

CHUNK_ROWS = 2000
EXCEL_ROWS = 1_048_576
# Where a list is separated by semicolons, Excel starts a cell after each one and each line break, even within quotes.
FORMULA_STARTS = re.compile(r"""\A(?=[\t\r])|(?:\A|(?<=[;\t\r\n]))(?=[^\S\t\r\n]*"?[-=+@＝＋－＠])""")


class Stream(StreamingHttpResponse):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Under ASGI Django would read a plain iterator whole before sending any of it."""
        chunks = iter(self)
        while (chunk := await sync_to_async(lambda: next(chunks, None))()) is not None:
            yield chunk


def csv_response(filename: str, header: Row, rows: Iterable[Row]) -> StreamingHttpResponse:
    """Rows are read while the response is sent, after the view has returned, in the language of the request.

    ``None`` is an empty cell, and a datetime is written as the wall-clock time of its own zone.
    """
    chunks = _csv_chunks(chain([header], rows), translation.get_language())
    response = Stream(chunks, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    return response


def _csv_chunks(rows: Iterator[Row], language: str | None) -> Iterator[str]:
    yield "\ufeff"  # without it Excel reads UTF-8 as the local code page
    while True:
        text = io.StringIO()
        with translation.override(language):
            csv.writer(text).writerows([csv_cell(cell) for cell in row] for row in islice(rows, CHUNK_ROWS))
        if not text.tell():
            return
        yield text.getvalue()


def csv_cell(cell: object) -> object:
    if cell is None or isinstance(cell, int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, dt.datetime):
        return cell.replace(tzinfo=None).isoformat(" ", "seconds")
    return FORMULA_STARTS.sub("'", str(cell))


def excel_response(filename: str, sheets: Mapping[str, Table]) -> FileResponse:
    """A workbook with a sheet for each table; one too long for a sheet goes on in the next."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        for title, (header, rows) in sheets.items():
            rest = iter(rows)
            _add_sheet(book, title, header, islice(rest, EXCEL_ROWS - 1))
            for first in rest:
                _add_sheet(book, title, header, chain([first], islice(rest, EXCEL_ROWS - 2)))
    file.seek(0)
    content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return FileResponse(file, as_attachment=True, filename=filename, content_type=content_type)


def _add_sheet(book: xlsxwriter.Workbook, title: str, header: Row, rows: Iterable[Row]) -> None:
    name = "".join(" " if letter in "[]:*?/\\'" else letter for letter in str(title)).strip()[:27]
    taken = any(sheet.name.lower() == name.lower() for sheet in book.worksheets())
    sheet = book.add_worksheet(f"{name} {len(book.worksheets()) + 1}" if taken else name or None)
    bold = book.add_format({"bold": True})
    moment, day = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd"))
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, max(len(header) - 1, 0), 20)
    for column, cell in enumerate(header):
        sheet.write_string(0, column, str(cell), bold)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, int | float):
                if math.isfinite(cell):
                    sheet.write_number(number, column, cell)
            elif isinstance(cell, dt.date):
                sheet.write_datetime(number, column, cell, moment if isinstance(cell, dt.datetime) else day)
            elif cell is not None:
                sheet.write_string(number, column, str(cell))  # never a formula or a link, whatever it holds
