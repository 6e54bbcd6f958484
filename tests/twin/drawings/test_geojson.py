import json

import pytest
import shapely

from tests.twin.drawings.files import box
from twin.drawings.geojson import export_zones, import_zones
from vision.errors import InputError

FLOOR = box(0, 0, 100, 60)


def feature(rings=None, kind="Polygon", **properties):
    geometry = {"type": kind, "coordinates": rings or [box(1, 1, 5, 5)]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def read(*features, encoding="utf-8"):
    text = json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)
    return import_zones(text.encode(encoding), FLOOR)


def test_a_round_trip_keeps_every_limit(plan):
    changes = {"name": "冲压区", "no_lone_working": True, "hold_s": 4.0, "polygon": tuple(box(1, 1, 1.5, 1.5))}
    operation = {"slug": "repair", "name": "Repair", "max_people": 6}
    zone = plan.zones[0].model_validate(plan.zones[0].model_dump() | changes | {"operations": [operation]})
    exported = json.dumps(export_zones(plan.model_copy(update={"zones": (zone,)})))
    imported = import_zones(exported.encode(), plan.floor)
    assert (imported.zones, imported.notes) == ([zone], [])


def test_an_export_is_closed_and_anticlockwise(api_as, workshop):
    answer = api_as("viewer").get("/api/v1/workshops/hall/drawing/geojson/")
    [ring] = json.loads(answer.content)["features"][0]["geometry"]["coordinates"]
    assert ring[0] == ring[-1] and shapely.LinearRing(ring).is_ccw


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "properties",
    [
        {"name": "Süd", "max_people": 3},
        {"NAME": " Süd ", "Max people": "3"},
        {"Name": "Süd", "maxPeople": 3.0, "hold_s": None},
    ],
)
def test_properties_are_read_as_gis_programs_write_them(properties, encoding):
    [zone] = read(feature(**properties), encoding=encoding).zones
    assert (zone.slug, zone.name, zone.max_people) == ("sud", "Süd", 3)


def test_a_limit_that_the_file_does_not_mention_is_left_alone():
    assert read(feature(name="Press")).zones[0].model_fields_set == {"slug", "name", "polygon"}


def test_whatever_is_not_kept_is_told():
    result = read(
        feature([box(1, 1, 9, 9), box(3, 3, 4, 4)], name="Ring", limit=3),
        feature([[box(10, 1, 12, 3)], [box(14, 1, 16, 3)]], "MultiPolygon", name="Pair"),
        feature([1, 2], "Point"),
    )
    assert [zone.name for zone in result.zones] == ["Ring", "Pair (1)", "Pair (2)"]
    for word in ("hole", "“limit”", "several parts", "not areas"):
        assert any(word in note for note in result.notes)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (feature([box(13.40, 52.51, 13.41, 52.52)]), "longitude and latitude"),
        (feature([box(1000, 1000, 5000, 5000)]), "outside the floor"),
        (feature([[(1, 1), (5, 5), (5, 1), (1, 5)]]), "crosses itself"),
        (feature([[(1, 1), (5, None), (5, 1)]]), "Feature 1: A polygon's coordinates"),
        (feature(name="Press", max_people="many"), "“Press”, max_people"),
        (feature(max_people=-1), "max_people"),
        (feature([1, 2], "Point"), "no polygons"),
    ],
)
def test_a_fault_is_named(bad, cause):
    with pytest.raises(InputError, match=cause):
        read(bad)


def test_files_from_world_maps_are_refused_unless_their_shapes_are_many_degrees_wide(data):
    paths = list((data / "formats/geojson").rglob("*.geojson"))
    taken = []
    for path in paths:
        try:
            import_zones(path.read_bytes(), FLOOR)
            taken.append(path.name)
        except InputError:
            pass
    assert len(paths) > 70
    assert sorted(taken) == ["problematic_outside_lat_lon_boundaries.geojson", "valid_geometry_multipolygon.geojson"]
