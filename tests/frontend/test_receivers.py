from contextlib import closing

import pytest

from tests.twin.outbox.listeners import WebServer
from twin.outbox.messages import publish
from twin.outbox.models import Delivery, Kind, Receiver


@pytest.mark.parametrize("kind", [kind for kind in Kind.values if kind != Kind.MODBUS])  # which has its own page
def test_each_kind_has_a_form_that_says_what_is_missing(client_as, kind):
    client = client_as("safety")
    assert f"/notifications/add/{kind}/" in client.get("/notifications/").text
    assert "Save and send a test" in client.get(f"/notifications/add/{kind}/").text
    assert "This field is required" in client.post(f"/notifications/add/{kind}/", {"name": "x"}).text


def test_a_failed_test_leads_back_to_the_form_and_secrets_need_not_be_typed_again(client_as):
    client = client_as("safety")
    form = {"name": "MES", "topics": ["alarm.opened"], "language": "en", "enabled": "on", "test": ""}
    with closing(WebServer()) as web:
        web.answer = lambda call: 401
        page = client.post("/notifications/add/webhook/", form | {"url": web.url, "secret": "s"}, follow=True)
        assert "answered with error 401" in page.text and "Leave empty to keep it" in page.text
        web.answer = lambda call: 200
        page = client.post(page.request["PATH_INFO"], form, follow=True)
    assert "accepted the test" in page.text and "Working" in page.text
    assert list(Delivery.objects.values_list("state", flat=True)) == ["sent", "failed"]


def test_the_log_filters_and_takes_no_more_queries_as_it_grows(client_as, workshop, django_assert_max_num_queries):
    client = client_as("safety")
    for number in range(30):
        Receiver.objects.create(name=f"Receiver {number}", kind="mail", workshop=workshop)
    publish("alarm.opened", workshop, {}, "<b>Press</b>", "")
    for path in ("/notifications/", "/notifications/log/"):
        with django_assert_max_num_queries(20):
            page = client.get(path)
    assert page.text.count("&lt;b&gt;Press") == 30
    assert "No messages" in client.get("/notifications/log/?state=failed").text
