import pytest

from tests.twin.equipment.line import HEARTBEAT, link_fields, row
from twin.equipment.register_map import Row, checked_rows, operation_named
from vision.errors import InputError

SAFE = row("zone_safe", "press", "coil", 0)
TRIGGER, ROUTE = row("trigger", "gate", "holding", 100), row("route", "gate", "holding", 1)
SET_UP, STROKE = (row("operation", f"press/{slug}", "holding", 101) for slug in ("set-up", "stroke"))


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ([SAFE], "Add a heartbeat"),
        ([], "1 to 500"),
        ([HEARTBEAT, "coil 3"], "Row 2"),
        ([HEARTBEAT, SAFE | {"address": 65536}], "Row 2: an address is a whole number"),
        ([HEARTBEAT, SAFE | {"subject": "attic"}], "Row 2: choose the zone"),
        ([HEARTBEAT, SAFE | {"signal": "zone_fine"}], "no signal “zone_fine”"),
        ([HEARTBEAT, SAFE | {"area": "discrete"}], "only to coils and holding registers"),
        ([HEARTBEAT, SAFE | {"area": "holding", "address": 9}], "cannot have this format"),
        ([HEARTBEAT, SAFE, row("zone_red", "store", "coil", 0)], "Rows 2 and 3 use the same address"),
        ([HEARTBEAT, row("part", "gate", "holding", 95, "text"), TRIGGER], "Rows 2 and 3 use the same address"),
        ([row("part", "gate", "holding", 65530, "text")], "past the last address"),
        ([HEARTBEAT, ROUTE | {"subject": "bench"}], "Row 2: choose"),
        ([HEARTBEAT, TRIGGER, ROUTE], "needs “Route” and “Verdict ready”"),
        ([HEARTBEAT, TRIGGER, ROUTE, row("answered", "gate", "coil", 0)], "must have its format"),
        ([SET_UP, STROKE], "contradict"),
        ([SET_UP | {"number": 0}], "0 stands for normal work"),
    ],
)
def test_a_map_that_could_mislead_a_machine_is_refused_by_row(plan, rows, told):
    with pytest.raises(InputError, match=told):
        checked_rows(rows, plan)


@pytest.mark.parametrize(("value", "named"), [(0, ""), (1, "set-up"), (7, "stroke"), (2, None)])
def test_a_number_selects_its_operation_and_a_strange_one_none(value, named):
    assert operation_named([(Row(**SET_UP), value), (Row(**STROKE, number=7), value)]) == named


@pytest.mark.parametrize(("bits", "named"), [((0, 0), ""), ((0, 1), "stroke"), ((1, 1), None)])
def test_two_operations_at_once_are_not_understood(bits, named):
    rows = [Row(**row("operation", each["subject"], "discrete", at)) for at, each in enumerate([SET_UP, STROKE])]
    assert operation_named(list(zip(rows, bits, strict=True))) == named


def test_the_api_checks_a_map_keeps_it_through_a_rename_and_tests_without_writing(api_as, link, plc):
    api = api_as("safety")
    assert "Add a heartbeat" in api.post("/api/v1/receivers/", link_fields(plc, [SAFE])).json()["signals"][0]
    assert "workshop" in api.post("/api/v1/receivers/", link_fields(plc, [HEARTBEAT]) | {"workshop": None}).json()
    address = link(HEARTBEAT, SAFE)
    assert api.patch(address, {"name": "Press"}).json()["settings"]["signals"][1] == SAFE
    plc.set("coil", 0, 1)
    assert api.post(f"{address}test/").json()["state"] == "sent"
    assert plc.get("coil", 0) == [1]
    api.patch(address, {"settings": {"signals": [HEARTBEAT | {"address": 999}]}})
    assert "41000 with exception 2" in api.post(f"{address}test/").json()["problem"]
