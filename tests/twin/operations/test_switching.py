import pytest

from tests.callers import user_in
from tests.workshops import IN_PRESS, hall_document
from twin.accounts.models import AuditEntry
from twin.alarms.models import Alarm
from twin.operations.edits import put_item
from twin.operations.switching import switch
from twin.plan.files import parse_plan

ZONE = "/api/v1/workshops/hall/zones/press/"
ALWAYS = {"name": "Always", "start": "00:00", "end": "00:00", "weekdays": list(range(7))}


@pytest.fixture
def plan():
    document = hall_document()
    document["zones"][0]["operations"] = [
        {"slug": "pressing", "name": "Pressing", "max_people": 1},
        {"slug": "repair", "name": "Repair", "max_people": 6, "lasts_s": 600},
    ]
    return parse_plan(document)


def in_force(live, after_s=0, people=()):
    live.now += after_s
    zone = live.run(0.2, people).snapshot["zones"]["press"]
    return zone["operation_name"], zone["limit"]


def test_a_relaxed_limit_expires_however_long_was_asked_for(live, workshop, plan):
    switch(workshop, plan.zones[0], "repair", user_in("safety"), lasts_s=9000)
    assert live.run(3, IN_PRESS).snapshot["alarms"] == []
    assert in_force(live, 500) == ("Repair", 6)
    assert in_force(live, 200) == (None, 2)
    assert [alarm["kind"] for alarm in live.run(3, IN_PRESS).snapshot["alarms"]] == ["max_people"]


def test_a_stricter_limit_lasts_and_is_named_in_its_alarm_until_it_is_edited_to_relax(live, workshop, plan):
    switch(workshop, plan.zones[0], "pressing", user_in("safety"))
    assert in_force(live, 90_000) == ("Pressing", 1)
    live.run(3, IN_PRESS[:2])
    assert Alarm.objects.get().operation == "Pressing"
    put_item(workshop, "operations", "pressing", {"name": "Pressing", "max_people": 9}, None, "press")
    assert in_force(live) == (None, 2)


def test_a_machine_that_falls_silent_selects_the_strictest_and_its_repeats_are_not_audited(live, api_as):
    machine = api_as("safety")
    for _ in range(3):
        said = machine.put(f"{ZONE}operation/", {"operation": "repair", "lasts_s": 120}).json()
    assert (said["reason"], in_force(live)) == ("selected", ("Repair", 6))
    assert AuditEntry.objects.filter(action="Operation switched").count() == 1
    assert in_force(live, 240) == ("Pressing", 1)
    machine.delete(f"{ZONE}operation/")
    assert in_force(live) == (None, 2)


def test_two_machines_that_disagree_get_the_stricter_limit(api_as, workshop):
    api_as("safety").put(f"{ZONE}operation/", {"operation": None})
    said = api_as("safety").put(f"{ZONE}operation/", {"operation": "repair"}).json()
    assert (said["reason"], said["limits"]["max_people"], len(said["claims"])) == ("conflict", 2, 2)


def test_a_shift_selects_until_someone_overrides_it_for_a_time(live, workshop, plan):
    put_item(workshop, "shifts", "always", ALWAYS | {"operations": {"press": "pressing"}}, None)
    switch(workshop, plan.zones[0], "repair", user_in("safety"))
    assert in_force(live) == ("Pressing", 1)
    switch(workshop, plan.zones[0], "repair", user_in("safety"), overrides_shift=True)
    assert in_force(live) == ("Repair", 6)
    assert in_force(live, 700) == ("Pressing", 1)


def test_removing_an_operation_takes_it_out_of_shifts_and_switches(live, api_as, workshop, plan):
    put_item(workshop, "shifts", "always", ALWAYS | {"operations": {"press": "repair"}}, None)
    switch(workshop, plan.zones[0], "repair", user_in("safety"))
    assert api_as("safety").delete(f"{ZONE}operations/repair/").status_code == 204
    assert in_force(live) == (None, 2)


def test_an_unknown_operation_is_refused_with_those_there_are(api_as, workshop):
    refusal = api_as("safety").put(f"{ZONE}operation/", {"operation": "repiar"})
    assert refusal.status_code == 400 and "pressing, repair" in refusal.json()["detail"]
