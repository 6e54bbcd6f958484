"""The frame round every page, the first page and the error pages."""

import re

import pytest
from django.template.loader import render_to_string

from frontend import navigation
from tests.workshops import hall_document, set_source
from twin.accounts.roles import PEOPLE
from twin.alarms.wording import duration
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan

ENTRIES = (
    *navigation.WATCHING,
    *navigation.PRODUCTION,
    *navigation.LEARNING,
    *navigation.SETTING_UP,
    *navigation.ADMINISTERING,
    *navigation.ACCOUNT,
    *navigation.ADDITIONS,
)


def bar_links(response):
    return set(re.findall(r'href="([^"]+)"', response.text.split('<header class="bar">')[1].split("</header>")[0]))


@pytest.mark.parametrize("role", PEOPLE)
def test_each_role_is_shown_exactly_the_pages_that_it_may_open(client_as, workshop, role):
    every = bar_links(client_as("admin").get("/workshops/hall/"))
    client = client_as(role)
    assert len(every) == len(ENTRIES) + 1  # and the logo's
    assert bar_links(client.get("/workshops/hall/")) == {url for url in every if client.get(url).status_code != 403}


def test_with_no_workshop_the_first_page_leads_to_adding_one(client_as):
    assert "Add a workshop" in client_as("safety").get("/").text
    assert "Ask an admin" in client_as("viewer").get("/").text


def test_the_first_page_opens_the_workshop_last_visited_or_else_the_oldest(client_as, workshop):
    create_workshop(parse_plan(hall_document(slug="annex", name="Annex")), None)
    client = client_as("viewer")
    for remembered, opened in [("", "hall"), ("annex", "annex"), ("removed", "hall")]:
        client.cookies["workshop"] = remembered
        assert client.get("/").url == f"/workshops/{opened}/"


def test_a_simulation_and_a_recording_are_marked_on_the_map_and_the_wall(client_as, workshop, tmp_path):
    create_workshop(parse_plan(hall_document(slug="pretend", simulated=True)), None)
    client = client_as("viewer")
    assert not re.search("Simulated|Recording", client.get("/workshops/hall/").text)
    set_source(workshop, "ceiling", str(tmp_path / "yesterday.mp4"))
    for page in ("", "wall/"):
        assert "Recording" in client.get(f"/workshops/hall/{page}").text
        assert "Simulated" in client.get(f"/workshops/pretend/{page}").text


def test_only_a_known_theme_is_taken_from_the_cookie(client_as):
    client = client_as("viewer")
    client.cookies["theme"] = "dark"
    assert 'data-theme="dark"' in client.get("/").text
    client.cookies["theme"] = "purple"
    assert "data-theme=" not in client.get("/").text


def test_error_pages_say_what_happened_and_tell_strangers_of_no_workshop(client, client_as, workshop):
    assert "Your role does not allow this" in client_as("viewer").get("/workshops/hall/displays/").text
    assert "no such page" in client_as("viewer").get("/workshops/nowhere/").text
    missing = client.get("/nowhere/")
    assert missing.status_code == 404 and "no such page" in missing.text and "Hall" not in missing.text


def test_the_page_for_a_server_error_needs_no_request_and_no_database():
    assert "Something went wrong" in render_to_string("500.html")


@pytest.mark.parametrize(("seconds", "text"), [(None, "–"), (-1, "0 s"), (59.6, "1 min 0 s"), (90_061, "25 h 1 min")])
def test_durations_read_in_their_two_largest_units(seconds, text):
    assert duration(seconds) == text
