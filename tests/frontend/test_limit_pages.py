import datetime as dt

import pytest

from frontend.forms.limits import ZoneForm
from twin.layout.models import Workshop

LIMITS = "/workshops/hall/limits/"
SHIFTS = "/workshops/hall/shifts/"
DELAYS = {"hold_s": "1", "release_s": "3"}


def stored():
    return Workshop.objects.get().plan


@pytest.mark.parametrize(
    ("typed", "meant"), [("0,5", 0.5), (" 0.5 ", 0.5), ("０．５", 0.5), ("0。5", 0.5), ("0,125", 0.125)]
)
def test_a_decimal_reads_the_same_however_it_is_typed(plan, typed, meant):
    form = ZoneForm({"max_density": typed, "max_stay_min": typed, **DELAYS}, zone=plan.zones[0])
    assert form.is_valid()
    assert (form.plan_fields()["max_density"], form.plan_fields()["max_stay_s"]) == (meant, meant * 60)


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [
        ({"max_stay_min": "1,000"}, "max_stay_min"),
        ({"max_density": "nan"}, "max_density"),
        ({"max_people": "2", "warn_people": "3"}, "warn_people"),
        ({"max_people": "1", "no_lone_working": "on"}, "no_lone_working"),
    ],
)
def test_what_is_ambiguous_or_makes_no_sense_is_refused(plan, fields, faulty):
    assert list(ZoneForm(fields | DELAYS, zone=plan.zones[0]).errors) == [faulty]


def test_operations_with_chinese_names_get_slugs_of_their_own_and_can_be_removed(client_as, workshop):
    client = client_as("safety")
    for name in ("冲压", "维修", "维修"):
        answer = client.post(f"{LIMITS}zones/press/new-operation/", {"name": name, "max_people": 6, "lasts_min": "30"})
    assert "That name is taken." in answer.text
    assert [(each.slug, each.lasts_s) for each in stored().zones[0].operations] == [
        ("operation", 1800),
        ("operation-2", 1800),
    ]
    client.post(f"{LIMITS}zones/press/operations/operation/", {"remove": ""})
    assert [each.name for each in stored().zones[0].operations] == ["维修"]


def test_a_stale_machine_is_shown_and_can_be_forgotten(client_as, api_as, workshop):
    machine, client = api_as("safety"), client_as("safety")
    machine.put("/api/v1/workshops/hall/zones/press/operations/repair/", {"name": "Repair", "max_people": 6})
    machine.put("/api/v1/workshops/hall/zones/press/operation/", {"operation": "repair"})
    workshop.switches.update(until=dt.datetime(2020, 1, 1, tzinfo=dt.UTC))
    assert "Machine silent" in client.get(LIMITS).text
    client.post(f"{LIMITS}zones/press/switch/", {"forget": workshop.switches.get().sender})
    assert "Machine silent" not in client.get(LIMITS).text


def test_a_crowd_rule_is_added_and_changed(client_as, workshop):
    for path, radius in (("new-crowd-rule/", "2"), ("crowd-rules/huddle/", "1,5")):
        client_as("safety").post(LIMITS + path, {"name": "Huddle", "max_people": 4, "radius_m": radius, **DELAYS})
    assert "more than 4 people within 1.50 m" in client_as("viewer").get(LIMITS).text


def test_a_night_shift_selects_an_operation_and_holidays_come_as_a_range(client_as, workshop):
    client = client_as("safety")
    client.post(f"{LIMITS}zones/press/new-operation/", {"name": "Pressing", "max_people": 1, "lasts_min": 60})
    night = {"name": "<b>Night", "start": "22:00", "end": "06:00", "weekdays": [0, 4], "zone-press": "pressing"}
    client.post(f"{SHIFTS}new/", night)
    client.post(SHIFTS, {"first": "2099-10-01", "last": "2099-10-03"})
    page = client.post(SHIFTS, {"remove": "2099-10-02"}, follow=True).text
    [shift] = stored().shifts
    assert (shift.weekdays, shift.operations) == ((0, 4), {"press": "pressing"})
    assert [day.day for day in stored().holidays] == [1, 3]
    assert "&lt;b&gt;Night" in page and "<b>Night" not in page
    assert 'value="pressing" selected' in client.get(f"{SHIFTS}edit/{shift.slug}/").text


def test_the_alarm_policy_is_typed_in_minutes(client_as, workshop):
    client_as("safety").post("/workshops/hall/alarms/policy/", {"escalate_after_min": "1,5", "evidence_days": 7})
    assert stored().alarm_policy.model_dump() == {"escalate_after_s": 90, "evidence_days": 7, "blur_heads": False}


def test_a_switch_against_the_calendar_says_so_and_can_override_it(client_as, workshop):
    client, switch = client_as("safety"), f"{LIMITS}zones/press/switch/"
    for name, most in (("Pressing", 1), ("Repair", 6)):
        client.post(f"{LIMITS}zones/press/new-operation/", {"name": name, "max_people": most, "lasts_min": 60})
    assert client.post(switch, {"operation": "repair", "overview": ""}).url == LIMITS
    always = {"name": "Always", "start": "00:00", "end": "00:00", "weekdays": range(7), "zone-press": "pressing"}
    client.post(f"{SHIFTS}new/", always)
    page = client.post(switch, {"operation": "repair", "overview": ""}, follow=True).text
    assert "says otherwise" in page and "In force: the strictest limits" in page
    page = client.post(switch, {"operation": "repair", "minutes": "7,5", "overrides_shift": "on"}, follow=True).text
    assert "In force: Repair" in page
    assert (workshop.switches.get().until - workshop.switches.get().said).total_seconds() == 450
    assert "Enter a number" in client.post(switch, {"minutes": "soon"}, follow=True).text
