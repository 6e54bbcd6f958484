"""Motion, against the simulated rig's Modbus server."""

import time
from datetime import timedelta

from django.utils import timezone

from inspection.quality.models import Capture, Record
from inspection.rig import axes
from inspection.rig.handshake import FROM_PLC, TO_PLC, Command
from inspection.rig.models import Control, Rig
from inspection.rig.rigs import save_rig
from tests.inspection.rig.bench import Operator
from tests.twin.equipment.line import stopped
from tests.waiting import wait_for


def told(controller, name):
    return controller.get("holding", TO_PLC[name].address)[0]


def lose_panel():
    Control.objects.update(until=timezone.now() - timedelta(seconds=1))


def stands_still(controller):
    wait_for(lambda: told(controller, "enable") == 0, "motion to be disabled")

    def still():
        before = controller.machine.position
        time.sleep(0.15)
        return controller.machine.position == before

    return wait_for(still, "the axes to stop")


def start_slowly(operator, rig, controller):
    plan, start = rig.plans.get(), controller.machine.position
    rig.plans.update(geometry=plan.geometry | {"feed": 10})
    assert operator.ask("start", plan=plan.pk, part="P-1") == ""
    wait_for(lambda: controller.machine.position != start, "motion")


def test_motion_needs_control_homing_and_room_inside_the_soft_limits(operator, rig, api_as, controller):
    plan, other = rig.plans.get().pk, Operator(api_as("admin"), rig)
    wait_for(lambda: operator.state()["connected"])
    assert operator.ask("home") == "You do not have control of this rig."
    assert operator.ask("take") == ""
    assert "has control of this rig" in other.ask("take")
    other.key = operator.key
    assert other.ask("home") == "You do not have control of this rig."
    assert operator.ask("jog", distance_mm=1) == operator.ask("start", plan=plan, part="P") == "Home the rig first."
    assert controller.machine.position == (5, 5)

    assert operator.move("home")["position"] == [0, 0]
    assert operator.ask("jog", axis="y", distance_mm=-1) == "The rig is at its soft limit."
    assert operator.move("jog", axis="y", distance_mm=0.1)["position"] == [0, 0.1]
    assert operator.move("jog", distance_mm=9000)["position"] == [500, 0.1]
    assert "outside the soft limits" in operator.ask("teach", plan=plan)
    assert operator.ask("start", plan=plan) == "Enter the plate's id."
    Rig.objects.update(x_max=300)
    assert "Stop 4 has X = 386 mm" in operator.ask("start", plan=plan, part="P")
    assert (operator.ask("release"), other.ask("take")) == ("", "")


def test_the_rig_stops_when_its_panel_is_lost_and_nothing_restarts_by_itself(operator, rig, controller, api_as):
    rig.jog_feed = 10
    save_rig(rig, None)
    operator.get_ready()
    assert operator.ask("jog", distance_mm=400) == ""
    wait_for(lambda: controller.machine.position[0] > 0, "motion")
    assert operator.ask("jog", distance_mm=1) == "The rig is still moving."
    lose_panel()
    stands_still(controller)
    wait_for(lambda: told(controller, "command") == Command.STOP and not operator.state()["moving"])
    assert (operator.ask("keep"), operator.ask("take")) == ("You do not have control of this rig.", "")

    start_slowly(operator, rig, controller)
    lose_panel()
    wait_for(lambda: operator.state()["scan"]["problem"] == "The operator's panel was closed or lost.")
    assert operator.ask("take") == ""
    stands_still(controller)
    held_at = controller.machine.position
    assert (operator.state()["scan"]["state"], operator.ask("resume")) == ("held", "")
    wait_for(lambda: controller.machine.position != held_at, "motion again")

    api_as("safety").post(f"{operator.url}halt/", {"abort": True})
    scan = operator.ended_scan()
    assert (scan["state"], scan["outcome"]["verdict"], scan["outcome"]["route"]) == ("stopped", "review", "hold")
    assert stands_still(controller) and told(controller, "command") == Command.STOP


def test_a_scan_ends_unpassed_on_a_lost_link_a_fault_a_stopped_plc_or_a_restart(
    operator, rig, controller, site, workshop, monkeypatch
):
    def ends(why):
        scan = operator.ended_scan()
        assert (scan["state"], scan["problem"], scan["outcome"]["route"]) == ("stopped", why, "hold")

    def ready():
        wait_for(lambda: (state := operator.state())["connected"] and not state["moving"] and not state["problem"])
        assert stands_still(controller) and told(controller, "command") == Command.STOP

    operator.get_ready()
    start_slowly(operator, rig, controller)
    with stopped(controller):
        ends("The link to the PLC was lost.")
        wait_for(lambda: workshop.alarms.filter(kind="equipment", name=rig.name, closed=None).exists())
        assert operator.ask("home") == "The rig is not connected."
    ready()

    start_slowly(operator, rig, controller)
    controller.machine.fault = 77
    ends("The machine reports fault 77. Clear it at the machine.")
    controller.machine.fault = 0
    ready()

    start_slowly(operator, rig, controller)
    with monkeypatch.context() as halted:
        frozen = {"alive": 1, "homed": 1}
        halted.setattr(controller.machine, "cycle", lambda *_: dict.fromkeys(FROM_PLC, 0) | frozen)
        halted.setattr(axes, "WATCHDOG_S", 0.2)
        ends("The link to the PLC was lost.")
        wait_for(lambda: "Is its program running?" in operator.state()["problem"])
    ready()

    start_slowly(operator, rig, controller)
    site.stop_engine()
    assert stands_still(controller)
    site.start_engine()
    ends("The twin stopped during the scan.")
    assert (Record.objects.count(), Capture.objects.count()) == (4, 0)
