import logging

import pytest

from tests.ports import free_port
from twin.accounts.models import AuditEntry
from twin.outbox.models import Receiver

SECRET = "hunter2hunter2"
MAIL = {"host": "127.0.0.1", "sender": "a@plant.test", "recipients": "b@plant.test"}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("webhook", {"url": f"http://user:{SECRET}@127.0.0.1:PORT/{SECRET}?token={SECRET}", "secret": SECRET}),
        ("monitor", {"url": f"http://127.0.0.1:PORT/{SECRET}"}),
        ("apprise", {"url": f"json://user:{SECRET}@127.0.0.1:PORT/{SECRET}"}),
        ("mqtt", {"host": "127.0.0.1", "port": "PORT", "username": "twin", "password": SECRET}),
        ("mail", MAIL | {"port": "PORT", "username": "twin", "password": SECRET}),
    ],
)
def test_no_secret_is_shown_logged_or_audited(add, api_as, client_as, caplog, kind, settings):
    caplog.set_level(logging.INFO)
    port, api, pages = str(free_port()), api_as("safety"), client_as("safety")
    address = add(kind, {name: value.replace("PORT", port) for name, value in settings.items()})
    test = api.post(f"{address}test/")
    assert "refused the connection" in test.json()["problem"]
    answers = [
        test,
        api.patch(address, {"name": "Renamed"}),
        api.get("/api/v1/receivers/"),
        api.get("/api/v1/deliveries/"),
    ]
    answers += [pages.get(f"/notifications/{path}") for path in ("", "log/", f"{Receiver.objects.get().pk}/")]
    assert {answer.status_code for answer in answers} == {200}
    shown = [answer.content.decode() for answer in answers] + [caplog.text, str(list(AuditEntry.objects.values()))]
    assert not [text for text in shown if SECRET in text]
    assert SECRET in str(Receiver.objects.get().secrets)


@pytest.mark.parametrize(
    ("kind", "settings", "field"),
    [
        ("webhook", {"url": "file:///plan.txt", "secret": SECRET}, "url"),
        ("monitor", {"url": "file:///plan.txt"}, "url"),
        ("webhook", {"url": "http://127.0.0.1:99999/", "secret": SECRET}, "url"),
        ("webhook", {"url": "http://127.0.0.1/"}, "secret"),
        ("webhook", {"url": "http://127.0.0.1/", "secret": "whsec_!"}, "secret"),
        ("mqtt", {"host": "mqtt://127.0.0.1:1883"}, "host"),
        ("mqtt", {"host": "127.0.0.1", "prefix": "plant/#"}, "prefix"),
        ("mqtt", {"host": "127.0.0.1", "authority": "not a certificate"}, "authority"),
        ("mqtt", {"host": "127.0.0.1", "pasword": SECRET}, "settings"),
        ("mail", MAIL | {"recipients": "b@plant.test, shift lead"}, "recipients"),
        ("slack", {"url": "json://127.0.0.1/"}, "url"),
        ("dingtalk", {"url": "abc123"}, "url"),
        ("apprise", {"url": "no such thing"}, "url"),
        ("apprise", {"url": "workflows://127.0.0.1/abc/signature?template=card.json"}, "url"),
    ],
)
def test_a_wrong_setting_is_named(api_as, kind, settings, field):
    answer = api_as("safety").post("/api/v1/receivers/", {"kind": kind, "name": "x", "settings": settings})
    assert (answer.status_code, list(answer.json())) == (400, [field])
    assert not Receiver.objects.exists()


def test_a_stored_password_does_not_follow_a_change_of_server(add, api_as):
    api, address = api_as("safety"), add("mqtt", {"host": "127.0.0.1", "username": "twin", "password": SECRET})
    assert list(api.patch(address, {"settings": {"port": 1884}}).json()) == ["password"]
    assert api.patch(address, {"settings": {"port": 1884, "username": ""}}).status_code == 200
    assert Receiver.objects.get().secrets == {}


def test_changes_are_audited(add, api_as):
    api, address = api_as("safety"), add("mail", MAIL)
    api.patch(address, {"enabled": False})
    api.delete(address)
    removed, changed, added = AuditEntry.objects.filter(action__startswith="Receiver")
    assert (added.changes["port"], changed.changes) == ([None, 587], {"enabled": [True, False]})
    assert removed.action == "Receiver removed"


def test_a_redirect_is_not_followed(probe, web):
    web.answer = lambda call: 302
    assert "redirects to another address" in probe("webhook", {"url": web.url, "secret": SECRET})
