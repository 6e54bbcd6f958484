"""From a simulated sewing bench, through the real edge and detector, to a real broker."""

from contextlib import closing

import pytest

from simulator.benches.films import SEWING_MODEL
from tests.benches import plan_with_bench, watched_bench
from tests.edges import running_edge
from tests.twin.outbox.listeners import Subscriber
from tests.waiting import wait_for
from twin.registry.models import Task
from twin.registry.versions import deploy, register


@pytest.fixture
def plan():
    return plan_with_bench("simulator:sewing-bench/hemming:1.5", simulated=True)


def test_a_gesture_s_start_and_end_are_published(site, workshop, mosquitto, api_as, tmp_path):
    deploy(register(watched_bench(workshop).slot(Task.GESTURES), SEWING_MODEL, None), None)
    settings = {"host": mosquitto.host, "port": mosquitto.port, "prefix": "plant"}
    api_as("safety").post("/api/v1/receivers/", {"kind": "mqtt", "name": "robot", "settings": settings})
    with closing(Subscriber(mosquitto)) as robot, running_edge(site.url, tmp_path / "edge"):
        for topic in ("started", "ended"):
            wait_for(
                lambda topic=topic: any(
                    (message["data"]["station"], message["data"]["gesture"]) == ("bench", "hemming")
                    for message in robot.documents(f"plant/hall/gesture/{topic}")
                ),
                f"a gesture that {topic}",
            )
