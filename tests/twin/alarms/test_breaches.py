import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from tests.workshops import IN_PRESS, IN_STORE, hall_document, observations_of
from twin.alarms import actions, lifecycle
from twin.alarms.breaches import Breaches
from twin.alarms.clerk import clerk
from twin.alarms.models import Alarm
from twin.engine import Engine
from twin.layout.plans import edit_plan
from twin.operations.edits import put_item, set_limits, set_policy
from twin.outbox.models import Delivery
from twin.plan.files import parse_plan

THREE = IN_PRESS[:3]
HUDDLE = [(6.0, 6.0), (7.0, 6.0), (6.5, 6.9)]


def test_an_alarm_opens_keeps_its_peak_and_closes(live, sent):
    assert live.run(3, IN_PRESS[:2]).snapshot["alarms"] == []
    [shown] = live.run(3, THREE).snapshot["alarms"]
    alarm = Alarm.objects.get()
    assert (shown["id"], shown["value"], shown["limit"], shown["name"]) == (alarm.pk, 3, 2, "Press")
    live.run(3, IN_PRESS)
    live.run(10, THREE)
    assert live.run(15).snapshot["alarms"] == []
    alarm = Alarm.objects.get()
    assert (alarm.kind, alarm.subject, alarm.peak, alarm.limit) == ("max_people", "press", 4, 2)
    assert 16 < alarm.duration_s < 28
    assert sent() == ["opened", "closed"]


def test_an_alarm_that_no_one_acknowledges_escalates_once(live, workshop, sent):
    set_policy(workshop, {"escalate_after_s": 5}, None)
    assert not live.run(5, THREE).snapshot["alarms"][0]["escalated"]
    assert live.run(12, THREE).snapshot["alarms"][0]["escalated"]
    assert sent() == ["opened", "escalated"]


def test_an_acknowledged_alarm_stays_open_and_does_not_escalate(live, workshop, sent):
    set_policy(workshop, {"escalate_after_s": 5}, None)
    live.run(3, THREE)
    for who, note in [("first", "On my way"), ("first", "On my way"), ("second", "Cleared")]:
        actions.acknowledge(Alarm.objects.get(), who, note)
    assert live.run(8, IN_PRESS).snapshot["alarms"][0]["acknowledged"]
    alarm = Alarm.objects.get()
    assert (alarm.acknowledged_by, alarm.note, alarm.peak) == ("first", "On my way\nsecond: Cleared", 4)
    assert sent() == ["opened", "acknowledged"]


def test_a_shelved_alarm_is_recorded_in_silence_and_returns_when_the_shelf_ends(live, sent):
    live.run(3, THREE)
    shelf = actions.shelve(Alarm.objects.get(), "safety", 60, "Tool change")
    assert live.run(1, THREE).snapshot["alarms"] == []
    live.run(15)
    assert live.run(3, THREE).snapshot["alarms"] == []
    assert (Alarm.objects.filter(shelved=True).count(), sent()) == (2, ["opened", "closed"])
    live.now = shelf.until.timestamp()
    assert [alarm["kind"] for alarm in live.run(0.6, THREE).snapshot["alarms"]] == ["max_people"]
    assert sent() == ["opened", "closed", "opened"]


def test_a_shelf_silences_no_other_zone(live, workshop):
    set_limits(workshop, "store", {"no_entry": True}, None)
    live.run(3, THREE)
    actions.shelve(Alarm.objects.get(), "safety", 60, "Tool change")
    assert [alarm["subject"] for alarm in live.run(2, THREE + IN_STORE[:1]).snapshot["alarms"]] == ["store"]


@pytest.mark.parametrize("limits", [{}, {"max_people": None, "max_stay_s": 10}])
def test_a_restart_neither_closes_an_alarm_nor_doubles_it(live, workshop, sent, limits):
    set_limits(workshop, "press", limits, None)
    live.run(12, THREE)
    live.restart()
    assert live.run(20, None).snapshot["alarms"][0]["value"] is None
    assert live.run(14, THREE).snapshot["alarms"][0]["value"]
    assert (Alarm.objects.get().closed, sent()) == (None, ["opened"])


def test_a_breach_that_ended_during_a_restart_closes_once_the_zone_is_seen(live, sent):
    live.run(3, THREE)
    live.restart()
    live.run(20, None)
    assert live.run(8).snapshot["alarms"] == []
    assert sent() == ["opened", "closed"]


@pytest.mark.parametrize("people", [THREE, HUDDLE])
def test_losing_the_camera_clears_no_breach(live, workshop, people):
    put_item(workshop, "crowd_rules", "huddle", {"name": "Huddle", "max_people": 2, "radius_m": 1}, None)
    live.run(3, people)
    breach = Alarm.objects.get()
    assert [alarm["kind"] for alarm in live.run(20, None).snapshot["alarms"]] == [breach.kind, "camera"]
    live.run(12, people)
    assert list(Alarm.objects.filter(closed=None)) == [breach]
    assert live.run(15).snapshot["alarms"] == []


@pytest.mark.parametrize("spare", [False, True])
@pytest.mark.parametrize(("people", "restart"), [(THREE, True), (HUDDLE, True), (HUDDLE, False)])
def test_only_a_camera_that_sees_the_place_stands_in_for_a_lost_one(people, restart, spare):
    ceiling = hall_document()["cameras"][0]
    huddle = {"slug": "huddle", "name": "Huddle", "max_people": 2, "radius_m": 1}
    other = {**ceiling["calibration"], "translation": [-6 if spare else -60, 4, 8]}
    cameras = [ceiling, {**ceiling, "slug": "other", "calibration": other}]
    plan = parse_plan(hall_document(cameras=cameras, crowd_rules=[huddle]))

    def still_open(engine, breaches, times, people, working):
        for time in times:
            for observation in observations_of(plan, people, time / 5)[working]:
                engine.observe(observation, time / 5)
            tick = engine.step(time / 5)
            tick.snapshot["complete"] = True  # as in a large hall, of whose floor one camera sees little
            episodes = breaches.follow(plan, tick.snapshot, tick.judgement)
        return [episode for episode in episodes if episode.closed is None]

    engine, breaches = Engine(plan), Breaches([])
    [episode] = still_open(engine, breaches, range(15), people, slice(2))
    if restart:
        engine, breaches = Engine(plan), Breaches([episode])
    assert len(still_open(engine, breaches, range(15, 100), [], slice(1, 2))) == (not spare)


def test_a_breach_under_a_lost_camera_outlasts_edits_to_the_plan_until_that_camera_is_removed():
    ceiling = hall_document()["cameras"][0]
    aside = {**ceiling, "slug": "aside", "calibration": {**ceiling["calibration"], "translation": [-11, 4, 8]}}
    engine = Engine(parse_plan(hall_document(cameras=[ceiling, aside])))

    def press(times, people, cameras):
        for time in times:
            for observation in observations_of(engine.plan, people, time / 5):
                if observation.camera in cameras:
                    engine.observe(observation, time / 5)
            tick = engine.step(time / 5)
        return tick.judgement.zones["press"]

    assert press(range(15), THREE, ["ceiling", "aside"]).breaches
    assert 0 < press(range(15, 60), [], ["aside"]).seen_share < 0.9
    engine.replan(parse_plan(hall_document(cameras=[ceiling, {**aside, "name": "Renamed"}])))
    assert press(range(60, 90), [], ["aside"]).breaches
    engine.replan(parse_plan(hall_document(cameras=[aside])))
    assert not press(range(90, 120), [], ["aside"]).breaches


def test_two_crowds_are_two_alarms(live, workshop):
    put_item(workshop, "crowd_rules", "huddle", {"name": "Huddle", "max_people": 2, "radius_m": 1}, None)
    left, right = ([(x + shift, y) for x, y in HUDDLE] for shift in (-4, 4))
    live.run(3, left)
    live.run(3, left + right)
    live.run(12, right)
    assert [(round(alarm.x / 8), alarm.closed is None) for alarm in Alarm.objects.all()] == [(1, True), (0, False)]


def test_removing_a_zone_closes_its_alarm(live, workshop):
    live.run(3, THREE)
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": plan.zones[1:]}), None)
    live.run(0.2, THREE)
    assert Alarm.objects.get().closed


@pytest.mark.parametrize("label", ["Recording", "Simulated"])
def test_what_is_not_real_says_so_in_every_notification(live, workshop, sent, label):
    camera = workshop.plan.cameras[0].model_copy(update={"recording": True})
    change = {"simulated": True} if label == "Simulated" else {"cameras": (camera,)}
    edit_plan(workshop, lambda plan: plan.model_copy(update=change), None)
    assert live.run(3, THREE).snapshot["alarms"][0][label.lower()]
    actions.acknowledge(Alarm.objects.get(), "safety")
    live.run(6, None)
    live.run(20)
    assert len(sent()) == 5
    for delivery in Delivery.objects.all():
        assert delivery.title.startswith(f"[{label}]") and label.lower() in delivery.body
        assert delivery.payload[label.lower()]


def test_with_a_failing_database_the_alarm_still_shows_and_is_stored_later_with_its_notice(live, sent, monkeypatch):
    def refuse(*_):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(clerk, "on_duty", True)
    [shown] = live.run(4, THREE).snapshot["alarms"]
    assert shown["id"] is None
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(lifecycle, "notify", refuse)
        clerk.jobs[live.running.workshop.pk]()
    assert not Alarm.objects.exists()
    live.run(15)
    clerk.jobs[live.running.workshop.pk]()
    assert (Alarm.objects.get().peak, sent()) == (3, ["opened", "closed"])


def test_the_engines_thread_asks_nothing_of_the_database(live, monkeypatch):
    live.run(1)
    monkeypatch.setattr(clerk, "on_duty", True)
    with CaptureQueriesContext(connection) as queries:
        assert live.run(4, THREE).snapshot["alarms"]
    assert not [query for query in queries if "alarms_" in query["sql"] or "outbox_" in query["sql"]]
