"""Scans with a real edge, whose camera rides on the simulated rig."""

from inspection.rig.gcode import program
from inspection.rig.models import ScanPlan
from inspection.rig.paths import Layout
from inspection.rig.plans import save_plan
from simulator.rig.camera import CORNER_MM, PLATE_MM, VIEW_MM
from tests.edges import running_edge
from tests.waiting import wait_for

GOOD = [(CORNER_MM[0] + 330, CORNER_MM[1] + y) for y in (150, 230)]


def test_only_a_whole_run_of_the_right_program_passes_a_good_plate(operator, rig, controller, site, tmp_path):
    def run(loaded):
        controller.machine.program = lambda: program(Layout(**geometry, taught=loaded))
        wait_for(lambda: not operator.state()["moving"])
        assert operator.ask("start", plan=plan.pk, part="P-1", run_by="program") == ""
        return operator.ended_scan()

    geometry = {"plate_mm": PLATE_MM, "view_mm": VIEW_MM, "origin_mm": CORNER_MM, "feed": 60_000, "kind": "taught"}
    plan = save_plan(ScanPlan(rig=rig, name="Edge"), Layout(**geometry, taught=GOOD), None)
    with running_edge(site.url, tmp_path):
        operator.get_ready()
        wrong = run([GOOD[0], (100, 300)])
        assert "not this plan's. The machine stopped at X 100 Y 300 instead of X 380 Y 270" in wrong["problem"]
        assert [picture["verdict"] for picture in wrong["pictures"]] == ["pass"]
        assert (wrong["outcome"]["verdict"], wrong["outcome"]["route"]) == ("review", "hold")
        right = run(GOOD)
    assert (right["state"], right["outcome"]["verdict"], right["outcome"]["route"]) == ("finished", "pass", "next")
    assert [picture["centre"] for picture in right["pictures"]] == [[330, 150], [330, 230]]
