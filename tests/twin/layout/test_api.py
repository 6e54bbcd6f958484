import io
import time

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from rest_framework.test import APIClient

from tests.workshops import hall_document, set_source
from twin.accounts.models import Token
from twin.accounts.tokens import revoke_token, set_built_in_token
from twin.layout.assets import store_asset

HALL = "/api/v1/workshops/hall/"
DOCK = {"slug": "dock", "name": "Dock", "polygon": [[1, 6], [4, 6], [4, 7]], "max_people": 1}
SOURCE = "rtsp://admin:hunter2@camera.invalid/1"


def holding(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_a_workshop_is_added_replaced_and_removed(api_as):
    api = api_as("admin")
    assert api.post("/api/v1/workshops/", hall_document()).status_code == 201
    document = api.get(f"{HALL}file/").json()
    assert api.put(f"{HALL}file/", document | {"name": "Hall B"}).json()["version"] == 2
    assert [each["name"] for each in api.get("/api/v1/workshops/").json()] == ["Hall B"]
    assert "cannot be changed" in api.put(f"{HALL}file/", document | {"slug": "other"}).json()["detail"]
    assert api.delete(HALL).status_code == 204
    assert api.get(HALL).status_code == 404


def test_a_zone_is_added_changed_and_removed(workshop, api_as):
    api, dock = api_as("safety"), f"{HALL}zones/dock/"
    assert api.post(f"{HALL}zones/", DOCK).status_code == 201
    zone = api.patch(dock, {"no_lone_working": True}).json()
    assert (zone["max_people"], zone["no_lone_working"]) == (1, True)
    assert api.put(dock, DOCK).json()["no_lone_working"] is False
    assert api.delete(dock).status_code == 204
    assert [zone["slug"] for zone in api.get(f"{HALL}zones/").json()] == ["press", "store"]
    assert api.patch(dock, {"max_people": 1}).status_code == 404


@pytest.mark.parametrize(
    ("fields", "told"),
    [({"max_persons": 9}, "unknown key"), ({"slug": "new"}, "cannot be changed"), ([1], "JSON object")],
)
def test_a_bad_change_to_a_zone_is_a_400_with_its_cause(workshop, api_as, fields, told):
    response = api_as("safety").patch(f"{HALL}zones/press/", fields)
    assert response.status_code == 400
    assert told in response.json()["detail"]


def test_the_plan_can_be_read_as_it_was(workshop, api_as):
    api, before = api_as("safety"), time.time()
    api.patch(f"{HALL}zones/press/", {"max_people": 9})
    now, then = api.get(f"{HALL}plan/").json(), api.get(f"{HALL}plan/?at={before}").json()
    assert [each["plan"]["zones"][0]["max_people"] for each in (then, now)] == [2, 9]
    assert then["valid_until"] == now["valid_from"]
    assert now["views"]["ceiling"]["position"] == pytest.approx([6, 4, 8])
    assert {api.get(f"{HALL}plan/?at={at}").status_code for at in ("noon", "nan", "1e30")} == {400}


def test_an_asset_is_served_as_what_it_is(workshop, api_as):
    response = api_as("viewer").get(reverse("api-asset", args=["hall", store_asset("hall", b"\x89PNG\r\n...")]))
    assert (response["Content-Type"], response.getvalue()) == ("image/png", b"\x89PNG\r\n...")
    assert api_as("viewer").get(f"{HALL}assets/../").status_code == 404


def test_each_camera_is_watched_by_one_edge(workshop, api_as):
    def watched(api):
        return [camera["source"] for camera in api.get("/api/v1/edge/cameras/").json()]

    set_source(workshop, "ceiling", SOURCE)
    set_built_in_token("built-in")
    assert (watched(holding("built-in")), watched(api_as("edge")), watched(api_as("admin"))) == ([SOURCE], [], [])

    printed = io.StringIO()
    call_command("create_token", "--role=edge", "--name=far", "--camera=hall/ceiling", stdout=printed)
    far, seen = holding(printed.getvalue().strip()), [{"camera": "ceiling", "time": time.time(), "boxes": []}]
    assert (watched(holding("built-in")), watched(far)) == ([], [SOURCE])
    assert [api.post(f"{HALL}observations/", seen).status_code for api in (far, api_as("edge"))] == [202, 400]

    revoke_token(Token.objects.get(name="far"), None)
    assert watched(holding("built-in")) == [SOURCE]


def test_no_token_is_left_when_its_camera_does_not_exist(workshop):
    with pytest.raises(CommandError, match="no camera “hall/nope”"):
        call_command("create_token", "--role=edge", "--camera=hall/nope")
    assert not Token.objects.exists()
