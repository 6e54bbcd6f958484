"""A simulated rig under the running twin, and an operator at its API."""

from datetime import timedelta

import pytest

from inspection.rig import axes, checks, driver, keeper, motion, panel
from inspection.rig.rigs import save_rig
from simulator.rig.controller import Controller
from simulator.rig.demo import install_rig, with_rig
from simulator.rig.machine import Machine
from tests.waiting import wait_for
from tests.workshops import hall_document
from twin.equipment import faults, persistent
from twin.plan.files import parse_plan

LONG_S = 600  # no watchdog of a test that is not about it may trip on a busy machine


@pytest.fixture
def plan():
    return with_rig(parse_plan(hall_document()), (6, 7))


@pytest.fixture
def controller(monkeypatch):
    long = timedelta(seconds=LONG_S)
    for module, name, value in [
        (axes, "WATCHDOG_S", LONG_S),
        (motion, "TAKE_WITHIN_S", LONG_S),
        (motion, "SPARE_S", LONG_S),
        (panel, "LEASE", long),
        (checks, "STALE_AFTER", long),
        (axes, "IDLE_CYCLE_S", 0.05),
        (driver, "UNATTENDED_S", 0.05),
        (keeper, "ROUND_S", 0.1),
        (persistent, "RETRY_S", 0.05),
        (faults, "ALARM_AFTER_S", 0.1),
    ]:
        monkeypatch.setattr(module, name, value)
    with Controller(Machine(watchdog_s=LONG_S)) as controller:
        controller.machine.position = (5, 5)
        yield controller


@pytest.fixture
def rig(controller, site, workshop, product, steel_version):
    rig = install_rig(workshop, product)
    rig.simulated, rig.connection = False, {"host": controller.host, "port": controller.port, "timeout_s": 10}
    rig.settle_s, rig.max_feed, rig.jog_feed = 0.05, 60_000, 60_000
    rig.plans.update(geometry=rig.plans.get().geometry | {"feed": 60_000})
    return save_rig(rig, None)


class Operator:
    def __init__(self, api, rig):
        self.api, self.url, self.key = api, f"/api/v1/workshops/hall/rigs/{rig.pk}/", None

    def state(self):
        return self.api.get(self.url).json()

    def ask(self, command, **fields):
        """Why it was refused, or ""."""
        answer = self.api.post(f"{self.url}panel/", {"command": command, "panel": self.key, **fields})
        if answer.status_code != 200:
            return answer.json()["detail"]
        self.key = answer.json()["panel"]
        return ""

    def move(self, command, **fields):
        assert self.ask(command, **fields) == ""
        return wait_for(lambda: not (state := self.state())["moving"] and state, f"{command} to end")

    def get_ready(self):
        wait_for(lambda: self.state()["connected"], "the link")
        assert self.ask("take") == ""
        assert self.move("home")["homed"]

    def ended_scan(self):
        scan = wait_for(lambda: (scan := self.state()["scan"])["recorded"] and scan, "the scan to end", timeout=200)
        return self.api.get(f"{self.url}scans/{scan['id']}/").json()


@pytest.fixture
def operator(api_as, rig):
    return Operator(api_as("quality"), rig)
