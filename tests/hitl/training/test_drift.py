import time
from datetime import date

import pytest

from hitl.training import schedule
from hitl.training.drift import Drift, MonthSet, drifts, months_of
from hitl.training.models import MonthScore
from hitl.training.periods import Period
from hitl.training.tasks import drift as scoring
from tests import toys

URL, SLOT = "/api/v1/workshops/hall/drift/", {"task": "tools", "subject": "bench"}
MARCH, MAY = date(2027, 3, 1), date(2027, 5, 1)


@pytest.fixture
def months(monkeypatch):
    months = [MonthSet(MARCH, 40), MonthSet(MAY, 25, 5)]
    monkeypatch.setitem(drifts, toys.TASK, Drift(toys.TASK, lambda slot: months, "tests.toys.score_month"))
    return months


def test_every_version_is_scored_on_every_month_and_again_when_a_set_changes(toy_version, months, api_as, work):
    safety = api_as("safety")
    old, _ = toy_version(0.7, live=True), toy_version(0.9, live=True)
    assert safety.post(URL, SLOT).json()["unscored"] == 4
    work()
    answer = safety.get(URL, SLOT).json()
    found = [(each["month"][:7], each["number"], round(each["scores"]["ap50"], 3)) for each in answer["scores"]]
    assert found == [("2027-03", 1, 0.7), ("2027-03", 2, 0.9), ("2027-05", 1, 0.5), ("2027-05", 2, 0.7)]
    assert (answer["unscored"], answer["scoring"]) == (0, False)

    months[:] = [MonthSet(MAY, 25, 5, stamp="relabelled")]
    assert safety.get(URL, SLOT).json()["unscored"] == 2
    assert [each.month for each in months_of(old.slot)] == [MARCH, MAY]


def test_scoring_by_the_schedule_stops_when_work_begins(toy_version, months, work, monkeypatch):
    def next_period(workshop, now):
        return Period(now + (3600 if MonthScore.objects.exists() else 0), now + 7200, "shifts")

    toy_version(0.9, live=True)
    for module in (schedule, scoring):
        monkeypatch.setattr(module, "next_period", next_period)
    schedule.request_drift_scores(time.time())
    work()
    assert [score.month for score in MonthScore.objects.all()] == [MAY]
