"""Tables from users: CSV or Excel, as people save them."""

import csv
import io
import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeAlias

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from vision.archives import MB, ZipLimits, open_zip
from vision.errors import InputError

Columns: TypeAlias = Mapping[str, Collection[str]]  # a column's name, and the other headings that people give it
Cells: TypeAlias = Iterator[tuple[int, Sequence[object]]]

MAX_MB = 30
MAX_ROWS = 200_000
MAX_CELLS = 20_000_000  # a sheet is held as a full rectangle, so one stray cell far away could fill the memory
WORKBOOK_LIMITS = ZipLimits(files=2000, file_mb=300, total_mb=300)
HEADER_WITHIN = 30
ZIP_START, OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
EITHER = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")
DECIMAL_COMMA = re.compile(r"-?\d[\d. ]*,\d+")


@dataclass(frozen=True)
class Row:
    line: int
    cells: Mapping[str, str]
    decimal_comma: bool = False  # some number of the table leaves no doubt of it

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        """With a decimal point or a decimal comma, and with or without a mark between the thousands."""
        text = re.sub(
            r"(?<=\d)[ '](?=\d{3})", "", unicodedata.normalize("NFKC", self.text(column)).replace("\u2212", "-")
        )
        if (either := EITHER.fullmatch(text)) and (either[1] == ",") != self.decimal_comma:
            raise InputError(
                "Line %(line)s: “%(value)s” under “%(column)s” could mean two numbers."
                " Write thousands without a mark, and decimals with a point throughout.",
                line=self.line,
                value=text,
                column=column,
            )
        if grouped := GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(
                "Line %(line)s: “%(value)s” under “%(column)s” is not a number.",
                line=self.line,
                value=self.text(column)[:50],
                column=column,
            )
        return number


def read_table(data: bytes, columns: Columns, required: Collection[str]) -> list[Row]:
    """The rows under the first line that has the required headings. Empty rows and other columns are left out."""
    if len(data) > MAX_MB * MB:
        raise InputError("The file is larger than %(limit)s MB.", limit=MAX_MB)
    names = {_heading(heading): name for name, others in columns.items() for heading in (name, *others)}
    for lines in _sheets(data) if data.startswith((ZIP_START, OLD_EXCEL_START)) else _splittings(data):
        for line, cells in islice((each for each in lines if any(map(_text, each[1]))), HEADER_WITHIN):
            header = [names.get(_heading(_text(cell))) for cell in cells]
            if set(required) <= set(header):
                for name in {name for name in header if name and header.count(name) > 1}:
                    raise InputError("Line %(line)s has two columns for “%(column)s”.", line=line, column=name)
                return _with_decimal_mark(list(_rows(lines, header)))
    raise InputError("There is no heading row with the columns %(columns)s.", columns=", ".join(required))


def _rows(lines: Cells, header: list[str | None]) -> Iterable[Row]:
    count = 0
    for line, cells in lines:
        row = Row(line, {name: _text(cell) for name, cell in zip(header, cells, strict=False) if name})
        if any(map(_text, cells[len(header) :])):
            raise InputError("Line %(line)s has more cells than the heading row.", line=line)
        if any(row.cells.values()):
            if (count := count + 1) > MAX_ROWS:
                raise InputError("The table has more than %(limit)s rows.", limit=MAX_ROWS)
            yield row


def _with_decimal_mark(rows: list[Row]) -> list[Row]:
    texts = (text for row in rows for text in row.cells.values())
    comma = any(DECIMAL_COMMA.fullmatch(text) and not EITHER.fullmatch(text) for text in texts)
    return [replace(row, decimal_comma=True) for row in rows] if comma else rows


def _splittings(data: bytes) -> Iterator[Cells]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        raise InputError("The file is not Unicode text. Save it as “CSV UTF-8” or as an Excel workbook.") from error
    return (_split(text, separator) for separator in ",;\t|")


def _split(text: str, separator: str) -> Cells:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError("Line %(line)s is not valid CSV: %(cause)s.", line=reader.line_num, cause=error) from error


def _sheets(data: bytes) -> Iterator[Cells]:
    if data.startswith(ZIP_START):
        _check_extent(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                yield enumerate(cells.to_python(skip_empty_area=False), 1)
    except CalamineError as error:
        raise InputError("The file is not an Excel workbook, or is damaged or has a password.") from error


def _check_extent(data: bytes) -> None:
    with open_zip(io.BytesIO(data), "Excel", WORKBOOK_LIMITS) as members:
        for member in members:
            width = height = 0
            for cell in re.finditer(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', member.read()):
                width, height = max(width, 26 ** (len(cell[1]) - 1)), max(height, int(cell[2]))
            if width * height > MAX_CELLS / 26:
                raise InputError("A sheet has cells far outside its table. Copy the table to a new workbook.")


def _heading(text: str) -> str:
    """“Start (s)” and “start” are one heading."""
    return re.sub(r"[(\[【][^,;\t|]*|[^\w,;\t|]|_", "", unicodedata.normalize("NFKC", text).casefold())


def _text(cell: object) -> str:
    """Excel holds the part number 1042 as 1042.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
