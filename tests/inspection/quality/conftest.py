import pytest

from tests.inspections import inspection_plan
from twin.outbox.models import Delivery, Receiver, Topic


@pytest.fixture
def plan():
    return inspection_plan()


@pytest.fixture
def sent(workshop):
    """The verdicts that went to the outbox, each with whether it may move a diverter."""
    Receiver.objects.create(name="Line", kind="mqtt", topics=[Topic.INSPECTION_VERDICT])
    return lambda: [
        (each.payload["verdict"], each.payload["route"], each.act_by is not None)
        for each in Delivery.objects.order_by("id")
    ]
