import pytest
from django.utils import timezone, translation

from tests.benches import STEPS, event, teach, write_procedure
from twin.alarms.models import STEP_KINDS
from twin.layout.plans import edit_plan
from twin.outbox.models import Delivery, Receiver
from twin.registry.models import Task
from twin.workstations.deviations import close_attended_alarms, sentence
from twin.workstations.figures import figures, timeline
from twin.workstations.models import Cycle, Deviation, Span
from twin.workstations.parts import cycles_of_part, set_part
from twin.workstations.reports import notice_silences
from twin.workstations.status import statuses
from twin.workstations.upkeep import DAY_S, expire
from vision.errors import InputError


def open_alarms(workshop):
    return list(workshop.alarms.filter(kind__in=STEP_KINDS, closed=None).values_list("kind", "about"))


def outcomes():
    return list(Cycle.objects.order_by("start").values_list("outcome", flat=True))


def sent(*topics):
    return [(each.topic, each.payload) for each in Delivery.objects.filter(topic__in=topics).order_by("pk")]


@pytest.fixture
def robot(workshop):
    return Receiver.objects.create(name="robot", kind="mqtt", topics=["gesture.started", "gesture.ended", "step.done"])


def test_a_skipped_step_alarms_at_once_until_a_good_cycle_ends(workshop, edge, live):
    edge.do("take")
    edge.begin("put")
    live.now = edge.now
    snapshot = live.run(1).snapshot
    [alarm] = snapshot["alarms"]
    assert (alarm["kind"], alarm["subject"], alarm["x"]) == ("step_skipped", "bench", 6)
    assert alarm["detail"]["en"] == "“screw” was skipped."
    assert snapshot["stations"] == {"bench": {"state": "over", "text": "put", "progress": [3, 3]}}
    edge.do(*STEPS)
    assert open_alarms(workshop)
    edge.wait(4)
    assert (outcomes(), open_alarms(workshop)) == (["deviated", "complete"], [])
    assert [step["state"] for step in Cycle.objects.earliest("start").steps] == ["done", "skipped", "done"]


def test_a_step_that_comes_late_is_out_of_order_and_no_longer_skipped(workshop, edge):
    edge.do("take", "put", "screw")
    assert open_alarms(workshop) == [("step_order", "screw")]
    assert Deviation.objects.get().fault == "order"


def test_overlong_and_forbidden_actions_alarm_until_acknowledged(workshop, bench, edge):
    write_procedure(bench, [{"action": "take", "most_s": 3}, "screw", "put"], forbidden=["reach"])
    edge.do("take", seconds=3)
    assert not open_alarms(workshop)
    edge.begin("take")
    edge.wait(1)
    edge.begin("reach")
    assert sorted(open_alarms(workshop)) == [("step_forbidden", "reach"), ("step_overlong", "take")]
    with translation.override("en"):
        assert sentence(Deviation.objects.get(fault="overlong")) == "“take” took longer than 3 s."
    workshop.alarms.filter(kind="step_forbidden").update(acknowledged=timezone.now())
    close_attended_alarms()
    assert open_alarms(workshop) == [("step_overlong", "take")]
    edit_plan(workshop, lambda plan: plan.model_copy(update={"workstations": ()}), None)
    close_attended_alarms()
    assert not open_alarms(workshop)


def camera_fault(edge):
    edge.report(event("blind.started", "dark", edge.now), status="dark")
    edge.wait(2, status="dark")
    edge.report(event("blind.ended", "dark", edge.now))


def fault_told_without_events(edge):
    edge.wait(2, status="blocked")


def outage(edge):
    edge.now += 4


def quick_restart_of_the_edge(edge):
    edge.now += 2
    edge.report(event("blind.ended", "starting", edge.now))


@pytest.mark.parametrize("fault", [camera_fault, fault_told_without_events, outage, quick_restart_of_the_edge])
def test_a_fault_is_never_reported_as_a_skipped_step(workshop, bench, edge, fault):
    start = edge.now
    edge.do("take")
    fault(edge)
    edge.do("put", *STEPS)
    edge.wait(4)
    assert (outcomes(), workshop.alarms.count()) == (["unknown", "complete"], 0)
    assert Cycle.objects.earliest("start").steps[1]["state"] == "unseen"
    assert len([span for span in timeline(bench, start, edge.now).spans if span.kind == "seen"]) == 2


def test_a_camera_that_is_turned_away_from_the_bench_blames_no_one(workshop, bench, edge):
    write_procedure(bench, longest_pause_s=15)
    edge.do("take")
    edge.wait(20, view="nobody")
    assert statuses(workshop, edge.now)["bench"]["note"] == "nobody"
    edge.do("put", "take")
    assert (outcomes(), workshop.alarms.count()) == (["unknown", "running"], 0)
    edge.wait(3, view="nobody")
    edge.do("put")
    assert open_alarms(workshop) == [("step_skipped", "screw")]


@pytest.mark.parametrize(("view", "alarms"), [(None, []), ("good", [("step_skipped", "screw")])])
def test_a_long_pause_is_a_skipped_step_only_where_the_worker_can_be_seen(workshop, bench, edge, view, alarms):
    write_procedure(bench, longest_pause_s=5)
    edge.do("take")
    edge.wait(8, view=view)
    assert open_alarms(workshop) == alarms
    edge.do("put")
    edge.wait(8, view=view)
    assert outcomes() == ["deviated" if alarms else "unknown"]


def test_events_that_are_sent_again_count_once(edge):
    events = [event(f"action.{phase}", name, edge.now) for name in STEPS for phase in ("started", "ended")]
    for count in (3, 3, 6, 2):
        edge.report(*events[:count])
    assert (Span.objects.filter(kind="action").count(), Cycle.objects.count(), Deviation.objects.count()) == (3, 1, 0)


def test_changing_the_procedure_blames_no_one_for_the_cycle_in_progress(workshop, bench, edge):
    edge.do("take")
    write_procedure(bench, ["take", "reach", "screw", "put"])
    edge.do("screw", "put")
    assert (outcomes(), workshop.alarms.count()) == (["unknown", "running"], 0)
    assert [step["action"] for step in Cycle.objects.earliest("start").steps] == list(STEPS)


def test_the_status_is_unknown_when_blind_or_stale(workshop, edge):
    edge.wait(1, action="idle")
    assert statuses(workshop, edge.now + 2)["bench"] == {"state": "ok", "text": "", "note": "idle"}
    assert statuses(workshop, edge.now + 4)["bench"]["state"] == "unknown"
    edge.report(status="dark")
    assert statuses(workshop, edge.now)["bench"]["state"] == "unknown"


def test_each_cycle_gets_the_part_that_was_on_the_bench(workshop, edge):
    set_part(workshop, "bench", " SN-1 ")
    edge.do(*STEPS)
    edge.do("take")
    set_part(workshop, "bench", "SN-2")
    edge.do("screw")
    set_part(workshop, "bench", "SN-3")
    edge.do("put", *STEPS, *STEPS)
    set_part(workshop, "bench", "SN-5")
    edge.do("take")
    assert list(Cycle.objects.order_by("start").values_list("part", flat=True)) == ["SN-1", "SN-2", "SN-3", "", "SN-5"]
    assert [cycle.station_name for cycle in cycles_of_part(workshop, "SN-2")] == ["Bench 1"]
    assert not cycles_of_part(workshop, "")
    with pytest.raises(InputError, match="no workstation"):
        set_part(workshop, "other", "SN-6")


def test_gestures_can_be_steps_and_a_robot_hears_of_both(workshop, bench, edge, robot, tmp_path):
    teach(bench, Task.GESTURES, ("hem", "gather"), tmp_path)
    write_procedure(bench, ["hem", "gather"], follows="gestures")
    set_part(workshop, "bench", "SN-1")
    edge.do("hem", kind="gesture")
    (_, started), (_, ended), (_, step) = told = sent(*robot.topics)
    assert [topic for topic, _ in told] == ["gesture.started", "gesture.ended", "step.done"]
    assert (started["station"], started["gesture"], started["part"]) == ("bench", "hem", "SN-1")
    assert (ended["duration_s"], ended["cut_short"], step["step"], step["number"]) == (2, False, "hem", 1)


def test_a_robot_hears_that_a_gesture_is_over_when_the_edge_dies(bench, edge, robot):
    edge.begin("hem", "gesture")
    notice_silences(edge.now + 2)
    assert not sent("gesture.ended")
    for _ in range(2):
        notice_silences(edge.now + 4)
    [(_, ended)] = sent("gesture.ended")
    assert ended["cut_short"]


def test_figures_count_only_the_time_that_was_seen(bench, edge):
    start = edge.now
    for seconds in (1, 2, 3):
        edge.do(*STEPS, seconds=seconds)
    edge.do("take", "put", seconds=1)
    edge.wait(20)
    edge.wait(40, status="dark")
    counted = figures(bench, start, edge.now)
    assert (counted.seen_share, counted.utilisation) == pytest.approx((0.5, 0.5))
    assert (counted.cycles, counted.cycle_time.median_s) == ({"complete": 3, "deviated": 1}, 6)
    assert [(step.time.count, step.time.median_s, step.deviations) for step in counted.steps] == [
        (4, 1.5, 0),
        (3, 2, 1),
        (4, 1.5, 0),
    ]


def test_the_timeline_and_cycles_expire(edge):
    edge.do("reach", "take", "put")
    edge.report(status="dark")
    kept = []
    for days in (29, 31, 366):
        expire(edge.now + days * DAY_S)
        kept.append((Span.objects.count(), Cycle.objects.count(), Deviation.objects.count()))
    assert kept == [(4, 1, 2), (0, 1, 2), (0, 0, 0)]
