import pytest

from vision.errors import InputError
from vision.tables import read_table


def first_number(*cells):
    data = "\n".join(["name;Ｓｔａｒｔ（ｓ）", *(f"a;{cell}" for cell in cells)]).encode()
    return read_table(data, {"name": (), "start": ()}, ["start"])[0].number("start")


@pytest.mark.parametrize("typed", ["1200.5", "1200,5", "１２００．５", "1,200.5", "1.200,5", "1\u202f200,5", "1'200.5"])
def test_a_number_is_the_same_however_it_is_spelt(typed):
    assert first_number(typed) == 1200.5


def test_the_other_cells_tell_what_a_mark_before_three_digits_means():
    assert first_number("1,250", "0,500") == first_number("1.250", "2") == 1.25
    for cells in (["1,250", "2.5"], ["1,250", "2"], ["1.250", "2,5"]):
        with pytest.raises(InputError, match=r"Line 2: “1.250” under “start” could mean two numbers"):
            first_number(*cells)
