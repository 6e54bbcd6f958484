import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workshops import hall_document
from twin.plan.files import checked, document_text, parse_plan, plan_document, read_plan
from vision.errors import InputError

SHIFT = {"slug": "day", "name": "Day", "start": "06:00", "end": "14:00"}
MISSING = object()


def changed(path, value):
    document = part = copy.deepcopy(hall_document())
    for step in path[:-1]:
        part = part[step]
    if value is MISSING:
        del part[path[-1]]
    else:
        part[path[-1]] = value
    return document


def paths_in(part, path=()):
    for step, value in part.items() if isinstance(part, dict) else enumerate(part):
        yield (*path, step)
        if isinstance(value, dict | list):
            yield from paths_in(value, (*path, step))


@pytest.mark.parametrize(
    ("path", "value", "told"),
    [
        (("zones", 0, "max_peple"), 3, "zones[press].max_peple: unknown key. Did you mean “max_people”?"),
        (("zones", 0, "maxPeople"), 3, "Did you mean “max_people”?"),
        (("zones", 0, "capacity"), 3, "zones[press].capacity: unknown key"),
        (("max_people",), 3, "max_people: unknown key"),
        (("cameras", 0, "calibration", "distorsion"), [], "cameras[ceiling].calibration.distorsion: unknown key"),
        (("zones", 0, "max_people"), -1, "zones[press].max_people: must be at least 0"),
        (("zones", 0, "max_people"), 2.5, "zones[press].max_people: must be a whole number"),
        (("zones", 0, "polygon"), [[0, 0], [2, 2], [2, 0], [0, 2]], "crosses itself at (1.0, 1.0)"),
        (("zones", 0, "polygon"), [[0, 0], [1, 1], [2, 2]], "Zone “Press”: its outline encloses no area"),
        (("zones", 0, "polygon"), [[0, 0], [1, 1]], "zones[press].polygon: needs at least 3 items"),
        (("zones", 0, "polygon", 1), [5, "1,5"], "zones[press].polygon[1][1]: must be a finite number"),
        (("zones", 0, "polygon", 1), [5, float("nan")], "zones[press].polygon[1][1]: must be a finite number"),
        (("zones", 1, "slug"), "press", "Two zones have the short name (slug) “press”"),
        (("zones", 1, "slug"), "the store", "zones[the store].slug: use 1 to 50 letters"),
        (("zones", 1, "name"), "a\0b", "The name of “store” must be one line of text"),
        (("zones",), {}, "zones: expected a list"),
        (("floor",), MISSING, "floor is missing"),
        (("floor",), [[0, 0], [12000, 0], [12000, 8000]], "Coordinates must be in metres"),
        (("holidays",), ["01/02/2027"], "holidays[0]: write a date as year-month-day"),
        (("shifts",), [SHIFT | {"start": "6 am"}], "shifts[day].start: write a time as hours:minutes"),
        (("format",), 2, "format: must be one of 1"),
        (("time_zone",), "Europe/Berln", "such as Europe/Berlin"),
        (("time_zone",), "UTC+8", "such as Asia/Shanghai"),
        (("cameras", 0, "calibration", "rotation"), MISSING, "cameras[ceiling].calibration.rotation is missing"),
        (("shifts",), [SHIFT | {"operations": {"press": "repair"}}], "selects the operation “repair” in zone “press”"),
    ],
)  # fmt: skip
def test_a_fault_is_told_in_one_line_that_says_where(tmp_path, path, value, told):
    file = tmp_path / "hall.json"
    file.write_text(json.dumps(changed(path, value)))
    with pytest.raises(InputError) as caught:
        read_plan(file)
    assert str(caught.value).startswith(f"{file}: ")
    assert told in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "Not valid JSON at line 1"),
        (b'{"slug": "a",\n "name": "b",}', "Not valid JSON at line 2"),
        (b"[]", "Not a workshop"),
        (b"[" * 100_000, "nested too deeply"),
        ('{"name": "车间"}'.encode("gbk"), "Save the file as UTF-8"),
        (b'{"zones": [{"max_people": 2, "max_people": 20}]}', "“max_people” is given twice"),
    ],
    ids=["empty", "comma", "list", "deep", "gbk", "repeat"],
)
def test_a_file_that_is_no_workshop_says_why(tmp_path, data, told):
    (tmp_path / "hall.json").write_bytes(data)
    with pytest.raises(InputError, match=told):
        read_plan(tmp_path / "hall.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(tmp_path, encoding):
    document = hall_document(name="冲压车间")
    (tmp_path / "车间.json").write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding, newline="\r\n")
    assert read_plan(tmp_path / "车间.json") == parse_plan(document)


def test_notes_and_the_case_of_a_time_zone_change_nothing(plan):
    document = hall_document(time_zone="asia/shanghai", **{"$schema": "x", "_note": 1})
    document["zones"][0]["comment"] = "agreed with the foreman"
    assert parse_plan(document) == plan


def test_a_date_that_starts_with_its_year_is_read_however_it_is_spelt():
    plan = parse_plan(hall_document(format="1", holidays=["2027-01-05", "2027/1/5", "2027年1月5日"]))
    assert set(map(str, plan.holidays)) == {"2027-01-05"}


def test_a_fault_never_quotes_a_password():
    with pytest.raises(InputError) as caught:
        parse_plan(changed(("cameras", 0, "sorce"), "rtsp://admin:hunter2@camera.invalid/"))
    assert "hunter2" not in str(caught.value)


def test_a_copy_that_skipped_validation_is_caught(plan):
    with pytest.raises(InputError, match="Two zones"):
        checked(plan.model_copy(update={"zones": plan.zones * 2}))


def test_what_is_written_reads_back_the_same():
    plan = parse_plan(hall_document(name="Bays [ 1,2 ]", shifts=[SHIFT], holidays=["2027-01-01"]))
    text = document_text(plan_document(plan))
    assert parse_plan(json.loads(text)) == plan
    assert "[12.0, 8.0]" in text


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(paths_in(hall_document()))), JSON)
def test_any_value_anywhere_is_either_read_or_refused_clearly(path, value):
    try:
        plan = parse_plan(changed(path, value))
    except InputError as error:
        assert str(error)
    else:
        assert checked(plan) == plan
