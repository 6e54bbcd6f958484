import math

import ezdxf
import numpy as np
import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.twin.drawings.files import box, dxf_bytes, hall_dxf
from twin.drawings.conversion import convert
from twin.drawings.dxf import read_dxf
from twin.drawings.layers import METRES
from twin.drawings.tracing import floor_outline, footprints, wall_segments
from vision.errors import InputError

WALLS = {"layer": "walls"}


def imported(data):
    sketch = read_dxf(data)
    return convert(sketch.layers, METRES[sketch.unit], 3.0)


def length(walls):
    return sum(math.dist(wall.start, wall.end) for wall in walls)


@pytest.mark.parametrize(
    ("per_metre", "units", "version", "binary"),
    [
        (1000, 4, "R2010", False),
        (100, 5, "R2018", True),
        (1 / 0.3048, 2, "R2000", False),
        (1000, 0, "R2010", False),  # no unit given
        (1000, 6, "R2010", False),  # says metres, drawn in millimetres
        (1, 4, "R2010", False),  # says millimetres, drawn in metres
    ],
)
def test_the_same_hall_comes_out_whatever_its_units_and_form(per_metre, units, version, binary):
    hall = imported(dxf_bytes(hall_dxf(per_metre, units, version), binary))
    assert shapely.Polygon(hall.floor).equals(shapely.box(0, 0, 12, 8))
    assert (len(hall.walls), length(hall.walls)) == (5, pytest.approx(37))
    assert [shapely.Polygon(machine).bounds for machine in hall.machines] == [(10.5, 7, 11.5, 7.5)]


def test_nested_blocks_are_turned_scaled_mirrored_and_repeated():
    document = ezdxf.new(units=6)
    document.blocks.new("POST", base_point=(1, 0)).add_line((1, 0), (2, 0))
    document.blocks.new("BAY").add_blockref("POST", (0, 1), {"rotation": 90, "xscale": 2})
    space = document.modelspace()
    space.add_blockref("BAY", (10, 0), {"yscale": -1, **WALLS})
    space.add_blockref("BAY", (0, 0), WALLS).grid(size=(1, 2), spacing=(0, 5))
    found = {(wall.start, wall.end) for wall in imported(dxf_bytes(document)).walls}
    assert found == {((10, -3), (10, -1)), ((0, 1), (0, 3)), ((5, 1), (5, 3))}


def test_arcs_and_bulges_become_walls_that_follow_them():
    document = ezdxf.new(units=6)
    document.modelspace().add_arc((0, 0), 10, 0, 180, dxfattribs=WALLS)
    document.modelspace().add_lwpolyline([(-10, 0, 1), (10, 0, 0)], format="xyb", dxfattribs=WALLS)
    hall = imported(dxf_bytes(document))
    middles = np.array([np.add(wall.start, wall.end) / 2 for wall in hall.walls])
    assert np.abs(np.hypot(*middles.T) - 10).max() < 0.06
    assert shapely.Polygon(hall.floor).area == pytest.approx(math.pi * 100, rel=0.02)


def test_layers_are_guessed_from_their_names_and_hidden_ones_left_out():
    document = ezdxf.new("R2000", units=6)
    document.encoding = "gbk"
    document.layers.add("OLD-WALLS").freeze()
    for name in ("墙体", "OLD-WALLS", "A-ANNO-DIMS", "Zones", "Trees"):
        document.modelspace().add_lwpolyline(box(0, 0, 9, 9), close=True, dxfattribs={"layer": name})
    roles = {layer.name: layer.role for layer in read_dxf(dxf_bytes(document)).layers}
    assert roles == {"墙体": "walls", "OLD-WALLS": "skip", "A-ANNO-DIMS": "skip", "Zones": "zones", "Trees": "picture"}
    hall = imported(dxf_bytes(document))
    assert (len(hall.walls), len(hall.zones), hall.picture.size_m) == (4, 1, pytest.approx((9.2, 9.2)))


def test_a_surveyors_coordinates_are_brought_near_the_origin():
    document = ezdxf.new(units=6)
    document.modelspace().add_lwpolyline(box(512_020, 5_800_310, 512_060, 5_800_330), close=True, dxfattribs=WALLS)
    assert shapely.Polygon(imported(dxf_bytes(document)).floor).bounds == (20, 310, 60, 330)


def test_the_floor_of_an_l_shaped_hall_follows_its_walls_across_a_gate():
    walls = np.array([(14, 0), (40, 0), (40, 15), (15, 15), (15, 30), (0, 30), (0, 0), (10, 0)], float)
    assert shapely.Polygon(floor_outline([walls])).area == pytest.approx(40 * 15 + 15 * 15)


@pytest.mark.parametrize("seed", range(10))
def test_the_floor_is_a_sound_outline_round_nearly_all_of_any_walls(seed):
    paths = list(np.random.default_rng(seed).integers(0, 30, (12, 3, 2)).astype(float))
    floor, walls = shapely.Polygon(floor_outline(paths)), shapely.multilinestrings(paths)
    assert floor.is_valid
    assert walls.intersection(floor.buffer(0.5)).length > 0.95 * shapely.union_all(walls).length


def test_a_line_drawn_twice_and_in_pieces_is_one_wall():
    pieces = [np.array(piece, float) for piece in ([(0, 0), (2, 0)], [(2, 0), (0, 0)], [(2, 0), (5, 0)])]
    assert wall_segments(pieces) == [((0, 0), (5, 0))]


def test_a_machine_is_its_outside_whatever_is_drawn_within():
    outline = [(0, 0), (4, 0), (4, 1), (1, 1), (1, 3), (0, 3), (0, 0)]
    paths = [np.array(outline[at : at + 2], float) for at in range(6)] + [np.array([*box(2, 0.2, 3, 0.8), (2, 0.2)])]
    [footprint] = footprints(paths)
    assert shapely.Polygon(footprint).equals(shapely.Polygon(outline))


def test_blocks_that_contain_themselves_or_multiply_without_end_are_refused():
    looped = ezdxf.new()
    looped.blocks.new("A").add_blockref("A", (0, 0))
    looped.modelspace().add_blockref("A", (0, 0))
    multiplied = ezdxf.new()
    multiplied.blocks.new("A").add_line((0, 0), (1, 0))
    multiplied.modelspace().add_blockref("A", (0, 0)).grid(size=(30_000, 30_000), spacing=(1, 1))
    for document, cause in ((looped, "nested"), (multiplied, "points"), (ezdxf.new(), "no lines")):
        with pytest.raises(InputError, match=cause):
            read_dxf(dxf_bytes(document))


@pytest.mark.parametrize("data", [b"", b"floor plan", b"\x89PNG\r\n\x1a\n\0\0", b"AutoCAD Binary DXF\r\n\x1a\0\1"])
def test_what_is_no_drawing_is_refused(data):
    with pytest.raises(InputError):
        read_dxf(data)


def test_a_drawing_cut_short_is_refused_rather_than_half_read():
    data = dxf_bytes(hall_dxf())
    with pytest.raises(InputError, match="cut short"):
        read_dxf(data[: data.rindex(b"  0\nINSERT")])


@pytest.mark.parametrize(("data", "cause"), [(b"AC1032\0\0", "save it as DXF"), (b"floor plan", "not a DXF")])
def test_the_api_names_the_cause(api_as, workshop, data, cause):
    upload = {"file": SimpleUploadedFile("plan.dxf", data)}
    answer = api_as("safety").post("/api/v1/workshops/hall/drawing/dxf/", upload, format="multipart")
    assert answer.status_code == 400 and cause in answer.json()["detail"]


def test_the_wrong_unit_is_noticed():
    with pytest.raises(InputError, match="12000 m across"):
        convert(read_dxf(dxf_bytes(hall_dxf())).layers, METRES["m"], 3.0)


@pytest.mark.parametrize(
    ("name", "unit", "size_m"),
    [("floorplan.dxf", "in", (20.2, 14.3)), ("Ceco.NET-Architecture-Tm-53.dxf", "m", (34.2, 22.4))],
)
def test_real_drawings(data, name, unit, size_m):
    sketch = read_dxf((data / "formats/dxf" / name).read_bytes())
    house = convert(sketch.layers, METRES[sketch.unit], 3.0)
    assert (sketch.unit, np.ptp(house.floor, axis=0)) == (unit, pytest.approx(size_m, abs=0.2))
    assert len(house.walls) > 100
