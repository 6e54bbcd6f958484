import json
import time

import pytest

from tests.pasts import remember, unix
from tests.workshops import IN_PRESS, hall_document
from twin.history.bulk import Outage
from twin.history.periods import Span
from twin.history.whatif import rehearse
from twin.plan.files import parse_plan

API = "/api/v1/workshops/hall/history/what-if/press/"
PAGE = "/workshops/hall/what-if/press/"


@pytest.fixture
def plan():
    document = hall_document()
    document["zones"][0]["operations"] = [{"slug": "repair", "name": "Repair", "max_people": 6}]
    return parse_plan(document)


@pytest.fixture
def week(workshop):
    """Two days ago: one person alone, three for 10 s, four for 30 s. Yesterday: four during a repair."""
    start = int(time.time()) - 2 * 86400
    remember(workshop, start, (20, IN_PRESS[:1]), (10, IN_PRESS[:3]), (20, []), (30, IN_PRESS), (20, []))
    remember(workshop, start + 86400, (30, IN_PRESS), (20, []), operations={"press": "repair"})
    remember(workshop, start - 6 * 86400, (30, IN_PRESS))
    return start


@pytest.mark.parametrize(
    ("changes", "alarms", "breach_s"),
    [
        ({}, 2, 40),
        ({"max_people": 3}, 1, 30),
        ({"max_people": ""}, 0, 0),
        ({"hold_s": 15}, 1, 30),
        ({"release_s": 25}, 1, 60),
        ({"no_lone_working": "true"}, 3, 60),
        ({"max_people": "", "max_density": 0.2}, 1, 30),
        ({"operation": "repair", "max_people": 3}, 3, 70),
    ],
)
def test_edited_limits_are_judged_beside_the_saved_ones(week, api_as, changes, alarms, breach_s):
    outcome = api_as("viewer").get(API, changes).json()
    assert (outcome["alarms"], outcome["breach_s"]) == (alarms, breach_s)
    assert (outcome["saved_alarms"], outcome["counted_s"]) == (2, 150)


def test_the_page_is_sent_progress_and_days_with_no_counts_are_unknown(week, workshop, client_as):
    response = client_as("safety").get(PAGE, {"max_people": "3", "hold_s": "0,5", "release_s": "3"})
    lines = [json.loads(line) for line in response.getvalue().splitlines()]
    progress = [line["progress"] for line in lines]
    assert len(progress) >= 7 and progress == sorted(progress) and progress[-1] == 1
    assert lines[-1]["days"][0]["alarms"] is None
    assert lines[-1]["longest"] == [{"kind": "max_people", "start": week + 50, "end": week + 79, "peak": 4}]
    workshop.refresh_from_db()
    assert workshop.version == 1


def test_a_mistyped_limit_is_named(workshop, client_as):
    answer = client_as("safety").get(PAGE, {"max_people": "many", "hold_s": "1", "release_s": "3"}).json()
    assert answer == {"problems": ["Most people allowed: Enter a whole number."]}


def test_a_breach_over_midnight_and_a_camera_fault_is_one_alarm(workshop):
    midnight, zone = unix("2026-03-02 00:00"), workshop.plan.zone("press")
    remember(workshop, midnight - 60, (180, IN_PRESS), outages=[Outage(90, 150, ["ceiling"], ["press"])])
    *_, outcome = rehearse(workshop, zone, zone, Span(midnight - 86400, midnight + 86400))
    assert [day["alarms"] for day in outcome["days"]] == [1, 0]
