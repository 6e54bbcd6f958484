import pytest

from simulator.plc import Plc
from tests.twin.equipment.line import line_document, link_fields
from twin.equipment import faults, handlers, keeper, persistent
from twin.plan.files import parse_plan


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(keeper, "ROUND_S", 0.1)
    monkeypatch.setattr(persistent, "RETRY_S", 0.05)
    monkeypatch.setattr(faults, "ALARM_AFTER_S", 0.1)


@pytest.fixture
def plan():
    return parse_plan(line_document())


@pytest.fixture
def plc():
    with Plc() as plc:
        yield plc


@pytest.fixture
def link(api_as, plc, workshop):
    """Links the PLC through the API, and gives the link's address there."""

    def link(*signals, **more):
        answer = api_as("safety").post("/api/v1/receivers/", link_fields(plc, list(signals), **more))
        assert answer.status_code == 201, answer.json()
        return f"/api/v1/receivers/{answer.json()['id']}/"

    return link


@pytest.fixture
def shown(api_as):
    """The one link's live view, as the API gives it."""
    api = api_as("safety")
    return lambda: api.get("/api/v1/workshops/hall/equipment/").json()["links"][0]


@pytest.fixture
def triggers(monkeypatch):
    """The triggers that reach an inspection, which each test answers by itself."""
    heard = []
    monkeypatch.setattr(handlers, "trigger_handlers", [heard.append])
    return heard
