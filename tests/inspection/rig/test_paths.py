from itertools import pairwise

import pytest
import shapely
from gcodeparser import parse_gcode_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from inspection.rig.gcode import program
from inspection.rig.paths import Layout
from vision.errors import InputError

PLATE = {"plate_mm": (400, 300), "view_mm": (128, 128)}


def pairs(least, most):
    return st.tuples(st.floats(least, most), st.floats(least, most))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(pairs(10, 600), pairs(50, 300), pairs(-500, 500), st.floats(0, 0.6))
def test_a_grid_sees_all_of_the_plate_with_its_overlap_in_a_serpentine(plate, view, origin, overlap):
    layout = Layout(plate_mm=plate, view_mm=view, origin_mm=origin, overlap=overlap)
    half_x, half_y = view[0] / 2 + 1e-3, view[1] / 2 + 1e-3
    views = [shapely.box(x - half_x, y - half_y, x + half_x, y + half_y) for x, y in map(layout.on_plate, layout.stops)]
    assert shapely.union_all(views).covers(shapely.box(0, 0, *plate))
    for before, after in pairwise(layout.stops):
        steps = [abs(a - b) for a, b in zip(before, after, strict=True)]
        assert min(steps) == 0, "every move is along one axis"
        assert all(step <= side * (1 - overlap) + 2e-3 for step, side in zip(steps, view, strict=True))


def test_an_exact_fit_takes_no_extra_picture():
    assert len(Layout(plate_mm=(280, 100), view_mm=(100, 100), overlap=0.1).stops) == 3


def test_taught_positions_are_put_in_rows_and_their_share_of_the_plate_is_told():
    taught = [(64, 201), (300, 66), (300, 199), (64, 64), (64, 64)]
    layout = Layout(kind="taught", taught=taught, **PLATE)
    assert layout.stops == [(64, 64), (300, 66), (300, 199), (64, 201)]
    assert layout.coverage == pytest.approx(4 * 128**2 / (400 * 300))


def test_a_plan_of_millions_of_stops_is_refused_before_they_are_made():
    with pytest.raises(InputError, match="the most is 2000"):
        Layout(plate_mm=(100_000, 100_000), view_mm=(1, 1))


def test_a_field_of_view_must_have_the_pictures_shape():
    assert Layout(**PLATE).mm_per_px((256, 256)) == 0.5
    with pytest.raises(InputError, match=r"is 96\.0 mm high"):
        Layout(**PLATE).mm_per_px((640, 480))


@pytest.mark.parametrize("stop_code", [0, 101])
def test_another_parser_reads_the_program_as_the_plans_stops(stop_code):
    layout = Layout(origin_mm=(-64.0001, -100), feed=2500, **PLATE)
    text = program(layout, stop_code)
    lines = list(parse_gcode_lines(text))
    assert len(lines) == len([line for line in text.splitlines() if line[0] not in "%("]), "it skipped no line"
    commands = [line.command_str for line in lines]
    assert commands == ["G21", "G17", "G90", "G94", "G40", *["G1", f"M{stop_code}"] * 12, "M30"]
    moves = [line.params for line in lines if line.command_str == "G1"]
    assert [(move["X"], move["Y"]) for move in moves] == layout.stops
    assert {move["F"] for move in moves} == {2500} and "-0.000" not in text
