import datetime as dt

import numpy as np
import pytest
from django.db import connection

from tests.pasts import raise_alarm, remember, unix
from tests.workshops import IN_PRESS
from twin.accounts.models import AuditEntry
from twin.alarms.retention import expire_evidence
from twin.history.bulk import record_walks
from twin.history.frames import read_frames
from twin.history.heat import heat_map
from twin.history.locks import lock_period, unlock
from twin.history.models import Day, GuardAction, Hour, Retention
from twin.history.periods import Span, moment
from twin.history.reports import Review
from twin.history.retention import GB, expire, guard, history_bytes, retention
from twin.history.space import free_bytes, judge_space
from twin.history.store import write_history
from twin.history.timeline import timeline
from twin.outbox.models import Receiver

NOW = unix("2026-06-01 12:00")
DAY = 86400


def days_ago(workshop, *ages):
    for age in ages:
        remember(workshop, NOW - age * DAY, (60, IN_PRESS[:2]))


def replayable(workshop, *ages):
    return [age for age in ages if read_frames(workshop, NOW - age * DAY, 1)]


def test_positions_go_first_and_figures_later(workshop):
    days_ago(workshop, 1200, 100, 80)
    expire(NOW)
    assert replayable(workshop, 1200, 100, 80) == [80]
    old, ancient = (Span(NOW - age * DAY, NOW - age * DAY + 3600) for age in (100, 1200))
    assert Review(workshop, old).report()["total"]["mean_people"] == 2
    assert sum(heat_map(workshop, [old])["values"]) == 120
    assert timeline(workshop, old)["recorded"] == []
    assert Review(workshop, ancient).report()["total"]["mean_people"] is None
    assert Day.objects.count() == 2


def test_a_lock_keeps_its_period_and_its_alarm_pictures_until_it_is_lifted(workshop):
    days_ago(workshop, 1200, 1201)
    alarm = raise_alarm(workshop, NOW - 1200 * DAY + 20)
    alarm.evidence.create(camera="ceiling", taken=alarm.opened, blurred=True, jpeg=b"picture")
    lock = lock_period(workshop, NOW - 1200 * DAY + 10, NOW - 1200 * DAY + 40, "Crush injury", "safety")

    def tidy():
        expire(NOW)
        guard(NOW, free=0)
        expire_evidence(workshop, moment(NOW))
        return replayable(workshop, 1200, 1201), alarm.evidence.count(), workshop.alarms.count()

    assert tidy() == ([1200], 1, 1)
    unlock(lock, "safety")
    assert tidy() == ([], 0, 1)
    assert AuditEntry.objects.filter(subject__contains="Crush injury").count() == 2


def test_the_guard_deletes_no_more_than_it_needs_and_the_oldest_first(workshop):
    days_ago(workshop, 5, 4, 3)
    assert guard(NOW, free=2 * GB) is None
    action = guard(NOW, free=GB - 1)
    assert (action.disk_low, action.hours, action.enough) == (True, 1, True)
    assert replayable(workshop, 5, 4, 3) == [4, 3]
    Retention.objects.create(pk=1, max_history_gb=(history_bytes() - 1) / GB)
    assert not guard(NOW, free=None).disk_low
    assert replayable(workshop, 5, 4, 3) == [3]


def test_a_full_disk_costs_no_alarm_no_figure_and_not_the_last_day(workshop):
    days_ago(workshop, 5, 0)
    raise_alarm(workshop, NOW - 5 * DAY)
    for minute in range(3):
        assert not guard(NOW + 60 * minute, free=0).enough
    assert replayable(workshop, 5, 0) == [0]
    assert (workshop.alarms.count(), Hour.objects.count(), GuardAction.objects.count()) == (1, 2, 1)


def test_a_filling_disk_is_one_alarm_on_the_map_and_for_receivers_until_there_is_room_again(workshop, live):
    receiver = Receiver.objects.create(name="Office", kind="webhook")
    for free_gb in (0.9, 0.5, 1.1, 0.9):
        judge_space(free_gb * GB)
    live.run(0.2)
    [shown] = live.run(0.2).snapshot["alarms"]
    assert shown["kind"] == "storage" and "1.0\xa0GB" in shown["detail"]["en"]
    judge_space(2 * GB)
    assert [each.topic for each in receiver.deliveries.order_by("pk")] == ["alarm.opened", "alarm.closed"]
    assert free_bytes() > 0  # on either database


def test_deleted_history_gives_its_space_back_to_the_disk(transactional_db, workshop):
    if connection.vendor != "sqlite":
        assert guard(NOW, free=None) is None  # a server's disk is its own to manage
        return

    def pages():
        with connection.cursor() as cursor:
            return cursor.execute("PRAGMA page_count").fetchone()[0]

    xy = np.random.default_rng(0).uniform(0, 8, (600, 100, 2))
    write_history(workshop, [(NOW - 100 * DAY, record_walks(workshop.plan, xy).recording)])
    before = pages()
    expire(NOW)
    assert before - pages() > 20


def test_settings_change_by_api_and_are_audited(db, api_as):
    answer = api_as("admin").patch("/api/v1/retention/", {"positions_days": 30}).json()
    assert (answer["positions_days"], answer["totals_days"], retention().positions_days) == (30, 1095, 30)
    assert AuditEntry.objects.get(action="Storage settings changed").changes == {"positions_days": [90, 30]}


@pytest.mark.parametrize("change", [{"positions_days": 0}, {"totals_days": 10}, {"min_free_gb": -1}])
def test_senseless_settings_are_refused(db, api_as, change):
    assert api_as("admin").patch("/api/v1/retention/", change).status_code == 400
    assert not Retention.objects.exists()


def test_locks_by_api(workshop, api_as):
    client, url = api_as("safety"), "/api/v1/workshops/hall/history/locks/"
    made = client.post(url, {"start": "2026-06-01T12:00:20", "end": NOW + 70, "reason": "Fall"}).json()
    assert (made["start"], made["end"]) == (NOW, NOW + 120)
    assert client.get(url).json()["results"] == [made]
    too_long = client.post(url, {"start": NOW, "end": NOW + dt.timedelta(40).total_seconds(), "reason": "All"})
    assert "31 days" in too_long.json()["detail"]
    assert client.delete(f"{url}{made['id']}/").status_code == 204
    assert not workshop.history_locks.exists()
