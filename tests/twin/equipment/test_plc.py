"""The running twin and a pymodbus server, read by mbpoll."""

import json
import time
from datetime import timedelta

from django.utils import timezone

from tests.twin.equipment.line import HEARTBEAT, line_document, link_fields, mbpoll, row, stopped, verify
from tests.waiting import wait_for
from tests.workshops import IN_PRESS
from twin.equipment import handlers, plc_inputs
from twin.equipment.modbus.registers import Place
from twin.equipment.models import Trigger
from twin.equipment.verdicts import publish_verdict
from twin.live.runner import Runner
from twin.operations.switching import choices
from twin.outbox.models import Delivery
from twin.workstations.models import Bench
from vision.errors import InputError

LIGHT = [row(signal, "press", "coil", at) for at, signal in enumerate(["zone_safe", "zone_amber", "zone_red"])]
ANSWER = [row(signal, "gate", "holding", at) for at, signal in enumerate(["verdict", "route", "answered"], 1)]
PART = Place("holding", 101, "text", 20)


def stays(read, for_s=0.7):
    """Longer than the twin ever leaves a value unwritten."""
    before = read()
    time.sleep(for_s)
    return read() == before


def judge(workshop, route, trigger=None, within_s=600):
    act_by = None if within_s is None else timezone.now() + timedelta(seconds=within_s)
    record = {"station": "gate", "part": "A", "verdict": "pass" if route == "next" else "fail", "route": route}
    publish_verdict(workshop, record, route, "", act_by=act_by, trigger=trigger and trigger.key)


def outcome(title):
    return wait_for(lambda: Delivery.objects.filter(title=title).exclude(state="waiting").first()).state


def test_a_stack_light_follows_its_zone_through_a_restart_of_the_plc(site, workshop, plc, link, shown, monkeypatch):
    def lamps():
        return mbpoll(plc, 0, 1, count=3)

    verify(workshop)
    site.show(workshop, IN_PRESS[:1])
    link(HEARTBEAT, *LIGHT, row("zone_count", "press", "holding", 1))
    wait_for(lambda: lamps() == [1, 0, 0] and mbpoll(plc, 4, 2) == [1], "safe")
    with stopped(plc):
        alarm = wait_for(lambda: workshop.alarms.filter(kind="equipment", closed=None).first(), "the alarm")
        assert alarm.name == "Line PLC"
        wait_for(lambda: shown()["state"] == "lost" and {each["value"] for each in shown()["values"]} == {None})
    wait_for(lambda: lamps() == [1, 0, 0] and mbpoll(plc, 4, 2) == [1], "the present state again")
    wait_for(lambda: not workshop.alarms.filter(kind="equipment", closed=None).exists(), "the alarm to close")

    plc.set("coil", 0, 0)
    wait_for(lambda: lamps() == [1, 0, 0], "safe to be asserted again")
    with monkeypatch.context() as stuck:
        stuck.setattr(Runner, "round", lambda runner: time.sleep(0.1))
        wait_for(lambda: lamps() == [0, 1, 0], "not safe, with the engine stuck")
        wait_for(lambda: shown()["values"][1]["note"] == "The engine is not running.")
        assert stays(lambda: mbpoll(plc, 4, 1))
    site.show(workshop, IN_PRESS[:3])
    wait_for(lambda: lamps() == [0, 0, 1], "over the limit")


def test_nothing_stays_asserted_by_a_link_that_is_removed(site, workshop, plc, link, api_as):
    verify(workshop)
    site.show(workshop, [])
    address = link(HEARTBEAT, *LIGHT, row("zone_pulse", "press", "holding", 1))
    wait_for(lambda: plc.get("holding", 1) > [0])
    api_as("safety").delete(address)
    wait_for(lambda: plc.get("coil", 0) + plc.get("holding", 1) == [0, 0])


def test_the_heartbeat_stops_while_any_signal_cannot_be_written(site, workshop, plc, link, shown):
    link(HEARTBEAT, row("zone_safe", "press", "coil", 9000), row("zone_amber", "press", "coil", 1))
    wait_for(lambda: "09001 with exception 2" in shown()["problem"])
    assert plc.get("holding", 0) + plc.get("coil", 1) == [0, 1]


def test_killing_the_twin_stops_the_heartbeat(server, plc, tmp_path):
    (tmp_path / "hall.json").write_text(json.dumps(line_document()))
    server.start("--workshop", tmp_path / "hall.json")
    server.api("safety").post("receivers/", json=link_fields(plc, [HEARTBEAT])).raise_for_status()
    first = wait_for(lambda: mbpoll(plc, 4, 1)[0], "a heartbeat")
    wait_for(lambda: mbpoll(plc, 4, 1)[0] != first, "it to change")
    server.kill()
    assert wait_for(lambda: stays(lambda: mbpoll(plc, 4, 1), for_s=1), "the last write to land", timeout=2)


def test_the_plc_selects_the_operation_and_the_strictest_limits_apply_without_it(
    site, workshop, plc, link, api_as, monkeypatch
):
    def in_force():
        choice = choices(workshop, workshop.plan, time.time())["press"]
        return choice.reason, choice.operation

    monkeypatch.setattr(plc_inputs, "OPERATION_LASTS_S", 1)
    monkeypatch.setattr(plc_inputs, "REPEAT_S", 0.1)
    with stopped(plc):
        operations = [row("operation", "press/set-up", "input", 4, number=10)]
        address = link(*operations, row("part", "bench", "holding", 101, "text"))
        wait_for(lambda: in_force() == ("stale", "stroke"), "doubt about a PLC that was never reached")
    wait_for(lambda: in_force() == ("normal", None))
    plc.set("input", 4, 11)
    wait_for(lambda: in_force() == ("stale", "stroke"), "doubt about a strange number")
    plc.set("input", 4, 10)
    plc.set("holding", 101, *PART.encode("SN-7 ", "big"))
    wait_for(lambda: in_force() == ("selected", "set-up") and Bench.objects.filter(part="SN-7").exists())
    plc.stop()
    wait_for(lambda: in_force() == ("stale", "stroke") and Bench.objects.get(slug="bench").part == "")
    api_as("safety").patch(address, {"enabled": False})
    wait_for(lambda: in_force() == ("normal", None) and not workshop.alarms.filter(kind="equipment", closed=None))


def test_a_trigger_is_answered_by_its_own_verdict_alone(site, workshop, plc, link, shown, triggers):
    def ask(number, part):
        plc.set("holding", 100, number, *PART.encode(part, "big"))
        wait_for(lambda: plc.get("holding", 4) == [number], "the trigger to be accepted")
        return wait_for(lambda: [each for each in triggers if each.part == part])[0]

    inputs = [row("trigger", "gate", "holding", 100), row("part", "gate", "holding", 101, "text")]
    link(HEARTBEAT, *ANSWER, row("accepted", "gate", "holding", 4), *inputs, answer_s=600)
    wait_for(lambda: shown()["state"] == "connected")
    first, second = ask(1, "A"), ask(2, "B")
    judge(workshop, "next", first)
    judge(workshop, "rework")
    assert (outcome("next"), outcome("rework"), plc.get("holding", 1, 3)) == ("dropped", "dropped", [0, 0, 0])
    judge(workshop, "scrap", second)
    assert (outcome("scrap"), mbpoll(plc, 4, 2, count=3)) == ("sent", [2, 3, 2])
    judge(workshop, "hold", second)
    assert (outcome("hold"), plc.get("holding", 1, 3)) == ("dropped", [2, 3, 2])
    plc.set("holding", 100, 0)
    wait_for(lambda: plc.get("holding", 1, 4) == [0, 0, 0, 0])

    def refuse(trigger):
        raise InputError("No camera.")

    handlers.trigger_handlers.append(refuse)
    ask(3, "C")
    wait_for(lambda: plc.get("holding", 1, 3) == [0, 4, 3], "the part to be held")
    assert Trigger.objects.get(part="C").problem_text == "No camera."


def test_a_verdict_that_comes_late_or_during_an_outage_moves_no_part(site, workshop, plc, link, shown):
    link(HEARTBEAT, *ANSWER, row("route", "gate", "coil", 0, number=3))
    with stopped(plc):
        wait_for(lambda: shown()["state"] == "lost")
        judge(workshop, "next", within_s=0.2)
        assert outcome("next") == "dropped"
    wait_for(lambda: shown()["state"] == "connected")
    judge(workshop, "rework", within_s=None)
    assert (outcome("rework"), plc.get("holding", 1, 3)) == ("dropped", [0, 0, 0])
    judge(workshop, "scrap")
    assert (outcome("scrap"), plc.get("holding", 1, 3), plc.get("coil", 0)) == ("sent", [2, 3, 1], [1])
