from inspection.quality.models import Product, Record
from simulator.plc import Plc
from simulator.rig.camera import CORNER_MM, PLANTED
from simulator.rig.demo import STATION
from tests.edges import running_edge
from tests.twin.equipment.line import HEARTBEAT, link_fields, mbpoll, row
from tests.waiting import wait_for
from twin.equipment.models import LinkStatus


def test_a_plcs_trigger_has_the_camera_judge_the_part_and_gets_its_verdict(rig, controller, site, api_as, tmp_path):
    Product.objects.update(deadline_s=300, fail_route="scrap")
    answer = [row(signal, STATION, "holding", at) for at, signal in enumerate(["verdict", "route", "answered"], 1)]
    asking = [row("part", STATION, "holding", 100), row("trigger", STATION, "holding", 101)]
    controller.machine.position = CORNER_MM[0] + PLANTED[2].x_mm, CORNER_MM[1] + PLANTED[2].y_mm
    with Plc() as plc, running_edge(site.url, tmp_path):
        api_as("safety").post("/api/v1/receivers/", link_fields(plc, [HEARTBEAT, *answer, *asking], answer_s=300))
        wait_for(LinkStatus.objects.filter(connected=True).exists, "the link")
        mbpoll(plc, 4, 101, write=[4711, 1])
        wait_for(lambda: plc.get("holding", 3) == [1], "the answer", timeout=200)
        record = Record.objects.get()
        assert (record.part.code, record.label, record.route) == ("4711", "patches", "scrap")
        assert mbpoll(plc, 4, 2, count=2) == [2, 3]
