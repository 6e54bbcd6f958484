import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rest_framework.test import APIClient

from tests.workshops import hall_document
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.layout.edges import assign_cameras
from twin.live import edges
from twin.plan.files import parse_plan

CAMERAS = ["a", "b", "c", "d"]


@pytest.fixture
def plan():
    cameras = [{"slug": slug, "name": slug, "image_size": [640, 480], "source": "usb:0"} for slug in CAMERAS]
    return parse_plan(hall_document(cameras=cameras))


@pytest.fixture
def cameras_for(workshop):
    token, secret = create_token("Gate PC", Role.EDGE, None)
    assign_cameras(token, workshop.camera_links.all(), None)

    def ask(name):
        headers = {"Authorization": f"Bearer {secret}", "X-Edge": name}
        return [camera["slug"] for camera in APIClient().get("/api/v1/edge/cameras/", headers=headers).json()]

    return ask


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sets(st.text(max_size=4), max_size=40), st.sets(st.text(max_size=4), min_size=1, max_size=6))
def test_each_camera_has_one_edge_and_no_edge_more_than_its_share(cameras, names):
    dealt = edges.deal(cameras, names)
    assert dealt.keys() == cameras and dealt == edges.deal(sorted(cameras, reverse=True), sorted(names))
    assert max(Counter(dealt.values()).values(), default=0) <= math.ceil(len(cameras) / len(names))


def test_edges_with_one_token_share_its_cameras_until_one_falls_silent(cameras_for, monkeypatch):
    monkeypatch.setattr(edges, "SILENT_AFTER_S", 600)
    assert cameras_for("first") == CAMERAS
    second, first = cameras_for("second"), cameras_for("first")
    assert (len(first), sorted(first + second)) == (2, CAMERAS)
    assert cameras_for("") == CAMERAS
    monkeypatch.setattr(edges, "SILENT_AFTER_S", 0)
    cameras_for("second")
    assert cameras_for("first") == CAMERAS


def test_a_camera_whose_edge_is_not_in_touch_says_so(cameras_for, live, api_as, client_as, monkeypatch):
    def advice():
        return api_as("viewer").get("/api/v1/workshops/hall/camera-health/").json()["a"]["advice"]

    monkeypatch.setattr("twin.live.snapshots.STALE_AFTER_S", 3600)
    monkeypatch.setattr(edges, "SILENT_AFTER_S", 600)
    live.run(0.2, None)
    assert "“Gate PC”, is not in touch" in advice()
    assert "No edge is watching" in client_as("admin").get("/system/").text
    cameras_for("first")
    assert advice().startswith("No pictures arrive")
    assert "Cameras: 4" in client_as("admin").get("/system/").text
