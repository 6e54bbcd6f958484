import time

import pytest

from tests.workshops import hall_document, set_source
from twin.accounts.models import AuditEntry
from twin.layout.plans import create_workshop, edit_plan, plan_at
from twin.plan.files import parse_plan
from vision.errors import InputError


def with_press(**fields):
    return lambda plan: plan.model_copy(update={"zones": (plan.zones[0].model_copy(update=fields), plan.zones[1])})


def test_a_changed_limit_is_audited_and_its_past_is_kept(workshop):
    before = time.time()
    edit_plan(workshop, with_press(max_people=6), "ada")
    entry = AuditEntry.objects.first()
    assert (entry.actor, entry.subject, entry.changes) == ("ada", "Press", {"max_people": [2, 6]})
    assert [plan_at(workshop, at).zone("press").max_people for at in (0, before, time.time())] == [2, 2, 6]


def test_an_edit_that_changes_nothing_makes_no_version(workshop):
    edit_plan(workshop, with_press(max_people=2), None)
    assert (workshop.version, AuditEntry.objects.count()) == (1, 1)


def test_an_edit_from_a_stale_page_keeps_the_other_edit(workshop):
    stale = type(workshop).objects.get()
    edit_plan(workshop, with_press(max_people=6), None)
    zone = edit_plan(stale, with_press(no_lone_working=True), None).zone("press")
    assert (zone.max_people, zone.no_lone_working) == (6, True)


def test_a_bad_edit_is_refused_whole(workshop):
    with pytest.raises(InputError, match="max_people"):
        edit_plan(workshop, with_press(max_people=-1), None)
    assert workshop.versions.count() == 1


def test_a_password_is_in_neither_the_plan_nor_the_audit_log(workshop):
    set_source(workshop, "ceiling", "rtsp://admin:hunter2@camera.invalid/1")
    assert "hunter2" in workshop.camera_links.get().source
    assert "hunter2" not in str([*workshop.versions.values(), *AuditEntry.objects.values()])


def test_a_new_calibration_drops_the_old_reference_picture(workshop):
    workshop.camera_links.update(reference="old")
    edit_plan(workshop, with_press(max_people=6), None)
    assert workshop.camera_links.get().reference == "old"
    cameras = (workshop.plan.cameras[0].model_copy(update={"calibration": None}),)
    edit_plan(workshop, lambda plan: plan.model_copy(update={"cameras": cameras}), None)
    assert workshop.camera_links.get().reference == ""


def test_a_removed_zone_leaves_the_shifts(db):
    shift = {"slug": "day", "name": "Day", "start": "06:00", "end": "14:00", "operations": {"press": "repair"}}
    document = hall_document(shifts=[shift])
    document["zones"][0]["operations"] = [{"slug": "repair", "name": "Repair", "max_people": 6}]
    workshop = create_workshop(parse_plan(document), None)
    plan = edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": plan.zones[1:]}), None)
    assert plan.shifts[0].operations == {}
