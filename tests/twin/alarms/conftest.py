import pytest

from twin.outbox.models import Delivery, Receiver


@pytest.fixture
def sent(db):
    """``sent()`` lists the topics queued for a receiver. Nothing delivers them."""
    Receiver.objects.create(name="Gatehouse", kind="webhook")
    return lambda: [
        topic.removeprefix("alarm.") for topic in Delivery.objects.order_by("id").values_list("topic", flat=True)
    ]
