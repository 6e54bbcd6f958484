import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from frontend.checklist import Checklist
from tests.workshops import hall_document
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop, edit_plan
from twin.outbox.models import Receiver
from twin.plan.files import parse_plan

NEW = {"name": "一号车间", "time_zone": "Asia/Shanghai", "start": "rectangle", "width_m": "40,5", "depth_m": "20"}
SETTINGS = "/workshops/hall/setup/settings/"


def upload(content):
    return {"import": "", "file": SimpleUploadedFile("hall.json", content)}


def open_steps(workshop):
    return {step.title: [task.subject for task in step.tasks] for step in Checklist(workshop).steps() if not step.done}


def test_several_workshops_each_get_an_address_of_their_own(client_as):
    client = client_as("safety")
    assert client.post("/new-workshop/", NEW).url == "/workshops/workshop/setup/"
    assert (
        client.post("/new-workshop/", NEW | {"name": "二号车间", "start": "file"}).url == "/workshops/workshop-2/plan/"
    )
    first, second = Workshop.objects.order_by("pk")
    assert (first.plan.floor[2], first.time_zone) == ((40.5, 20), "Asia/Shanghai")
    assert "Floor plan" not in open_steps(first)
    assert len(open_steps(second)) == 7


@pytest.mark.parametrize("changes", [{"width_m": ""}, {"depth_m": "20000"}, {"name": "hall"}, {"time_zone": "Mars"}])
def test_a_wrong_value_is_named(client_as, workshop, changes):
    answer = client_as("safety").post("/new-workshop/", NEW | changes)
    assert list(answer.context["form"].errors) == list(changes)


def test_an_exported_workshop_can_be_deleted_and_brought_back(client_as, workshop):
    admin, plan = client_as("admin"), workshop.plan
    exported = admin.get("/api/v1/workshops/hall/file/").content
    assert "already a workshop" in admin.post("/new-workshop/", upload(exported)).text
    admin.post(f"{SETTINGS}remove/", {"name": "Another"})
    assert client_as("safety").post(f"{SETTINGS}remove/", {"name": "Hall"}).status_code == 403
    assert Workshop.objects.exists()
    admin.post(f"{SETTINGS}remove/", {"name": "Hall"})
    assert "Not valid JSON" in admin.post("/new-workshop/", upload(exported[:-9])).text
    assert not Workshop.objects.exists()
    admin.post("/new-workshop/", upload(exported))
    assert Workshop.objects.get().plan == plan


def test_a_file_restores_a_workshop(client_as, workshop):
    client_as("safety").post(SETTINGS, upload(json.dumps(hall_document(zones=[])).encode()))
    assert Workshop.objects.get().plan.zones == ()


def test_renaming_from_an_old_page_keeps_a_time_zone_set_since(client_as, workshop):
    edit_plan(workshop, lambda plan: plan.model_copy(update={"time_zone": "Europe/Berlin"}), None)
    form = {
        "name": "Big hall",
        "initial-name": "Hall",
        "time_zone": "Asia/Shanghai",
        "initial-time_zone": "Asia/Shanghai",
    }
    client_as("safety").post(SETTINGS, form)
    assert Workshop.objects.values_list("slug", "name", "time_zone").get() == ("hall", "Big hall", "Europe/Berlin")


def test_the_guide_names_what_is_left_to_do(db):
    document = hall_document(floor=[[0, 0], [60, 0], [60, 8], [0, 8]])
    document["zones"].append({"slug": "far", "name": "Far", "polygon": [[50, 1], [55, 1], [55, 5]]})
    document["cameras"].append({"slug": "new", "name": "New", "image_size": [640, 480]})
    Receiver.objects.create(name="Untested", kind="mail")
    assert open_steps(create_workshop(parse_plan(document), None)) == {
        "Cameras": ["Ceiling", "New"],
        "Calibration": ["New"],
        "Zones and limits": ["Far"],
        "Coverage": ["Far"],
        "Walk test": ["Press", "Store", "Far"],
        "Notifications": ["Untested"],
    }


def test_the_demo_leads_to_a_camera_of_ones_own_with_no_plan_asked_for(client_as):
    client = client_as("safety")
    create_workshop(parse_plan(hall_document(simulated=True)), None)
    assert 'href="/new-workshop/?start=camera"' in client.get("/workshops/hall/").text
    assert client.get("/new-workshop/?start=camera").context["form"]["start"].value() == "camera"
    assert client.post("/new-workshop/", NEW | {"start": "camera"}).url == "/workshops/workshop/cameras/+add/"


@pytest.mark.parametrize(
    ("after", "page", "offered"),
    [
        ("zones", "", "Start a walk test"),
        ("walks", "", "Add a receiver"),
        ("walks", "/notifications/", ""),
        ("?", "", ""),
    ],
)
def test_a_step_offers_the_next_that_is_not_done(client_as, workshop, after, page, offered):
    text = client_as("safety").get("/workshops/hall/setup/next/", {"after": after, "page": page}).text
    assert strip_tags(text).strip().removeprefix("Next: ") == offered


def test_the_cameras_step_follows_their_health(workshop, live):
    live.run(2)
    assert "Cameras" not in open_steps(workshop)
    live.run(6, status="dark")
    assert open_steps(workshop)["Cameras"] == ["Ceiling"]
