import csv
import datetime as dt
import io
from zoneinfo import ZoneInfo

import openpyxl

from twin import spreadsheets
from twin.spreadsheets import csv_response, excel_response

MOMENT = dt.datetime(2027, 1, 4, 8, 30, tzinfo=ZoneInfo("Asia/Shanghai"))
ROW = ["=1+1", " @x", '冲压, "A"\nB', -2.5, None, float("nan"), MOMENT]


def test_csv_keeps_text_as_text_and_times_as_on_the_wall():
    text = b"".join(csv_response("a.csv", ["h"], [ROW])).decode()
    assert text.startswith("\ufeffh")
    assert list(csv.reader(io.StringIO(text)))[1] == ["'=1+1", "' @x", ROW[2], "-2.5", "", "", "2027-01-04 08:30:00"]


def test_no_formula_starts_where_another_separator_would_split_the_text():
    assert spreadsheets.csv_cell('a;=1\n +2\t@3;"-4; b-c') == "a;'=1\n' +2\t'@3;'\"-4; b-c"


def test_excel_holds_no_formula_and_a_long_table_goes_on_in_the_next_sheet(monkeypatch):
    monkeypatch.setattr(spreadsheets, "EXCEL_ROWS", 3)
    response = excel_response("a.xlsx", {"a/b": (["h"], [ROW] * 5)})
    book = openpyxl.load_workbook(io.BytesIO(b"".join(response)))
    response.file_to_stream.close()
    assert [sheet.max_row for sheet in book] == [3, 3, 2]
    first = book.worksheets[0]
    assert (first["A2"].data_type, first["A2"].value, first["G2"].value) == ("s", "=1+1", MOMENT.replace(tzinfo=None))
