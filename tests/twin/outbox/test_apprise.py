import base64
import hmac
import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.ports import free_port
from tests.twin.outbox.listeners import MailServer, WebServer
from tests.waiting import wait_for
from twin.outbox.channels.apprise.transport import open_service
from twin.outbox.messages import publish
from twin.outbox.models import Delivery

SLACK = "https://hooks.slack.com/services/T0AAAAAAA/B0AAAAAAA/aaaaaaaaaaaaaaaaaaaaaaaa"
DINGTALK = "https://oapi.dingtalk.com/robot/send?access_token=abc123"
WECOM = "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=abc-123"


def through(server, **changes):
    return {
        "host": "127.0.0.1",
        "port": server.port,
        "encryption": "insecure",
        "username": server.USER,
        "password": server.PASSWORD,
        "sender": "alarms@plant.test",
        "recipients": "lead@plant.test",
        **changes,
    }


@pytest.fixture
def mail(closing):
    return closing(MailServer())


@pytest.fixture
def chat(web, monkeypatch):
    """Puts the loopback server in the place of each service's own."""
    monkeypatch.setattr(type(open_service(SLACK)), "webhook_url", web.url)
    monkeypatch.setattr(type(open_service("dingtalk://a")), "notify_url", web.url + "/?access_token={token}")
    monkeypatch.setattr(type(open_service(WECOM)), "notify_url", web.url + "/?key={key}")
    return web


def test_mail_reaches_each_address_once_even_when_another_is_wrong(outbox, add, mail, workshop):
    add("mail", through(mail, recipients='"Lead, Shift" <lead@plant.test>; nobody@plant.test，guard@plant.test'))
    publish("alarm.opened", workshop, {}, "冲压区 <b>over</b>", "4 people & a limit of 2")
    wait_for(lambda: Delivery.objects.get().stands_aside)
    assert [each["To"] for each in mail.mails] == ["lead@plant.test", "guard@plant.test"]
    assert (mail.mails[0]["Subject"], mail.mails[0].get_content_type()) == ("冲压区 <b>over</b>", "text/plain")
    assert mail.mails[0].get_content().strip() == "4 people & a limit of 2"
    assert Delivery.objects.get().problem_text.endswith("to nobody@plant.test.")


def test_mending_a_wrong_address_does_not_repeat_old_alarms_to_the_others(outbox, add, api_as, mail, workshop):
    receiver = add("mail", through(mail, recipients="lead@plant.test, nobody@plant.test"))
    publish("alarm.opened", workshop, {}, "Over", "4 people")
    wait_for(lambda: Delivery.objects.get().stands_aside)
    outbox.stop()
    api_as("safety").patch(receiver, {"settings": {"recipients": "lead@plant.test, guard@plant.test"}})
    outbox.start()
    wait_for(lambda: Delivery.objects.get().state == "sent")
    assert [each["To"] for each in mail.mails] == ["lead@plant.test", "guard@plant.test"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password": "wrong"}, "did not accept the user name and password"),
        ({"encryption": "starttls"}, "does not offer this encryption"),
        ({"encryption": "ssl"}, "does not accept an encrypted connection"),
    ],
)
def test_a_mail_test_names_what_is_wrong(probe, mail, changes, cause):
    assert cause in probe("mail", through(mail, **changes))
    assert not mail.mails


def test_a_mail_server_that_is_not_running_is_named(probe, mail):
    assert "127.0.0.1 refused the connection" in probe("mail", through(mail, port=free_port()))


def test_mail_is_encrypted_only_to_a_trusted_server(probe, closing, tls, certificate, monkeypatch):
    server = closing(MailServer(tls))
    assert "is not trusted" in probe("mail", through(server, encryption="starttls"))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert probe("mail", through(server, encryption="starttls")) == ""
    assert server.mails[0]["Subject"] == "Test from Workshop Twin"


def test_a_zones_name_cannot_call_a_whole_slack_channel(outbox, add, chat, workshop):
    add("slack", {"url": SLACK})
    publish("alarm.opened", workshop, {}, "<!channel> over", "<!channel> holds 4")
    [call] = wait_for(lambda: chat.accepted)
    assert call.path == SLACK.partition("services")[2]
    assert b"holds 4" in call.body and b"<!channel>" not in call.body


def test_dingtalk_messages_are_signed(probe, chat):
    chat.reply = b'{"errcode": 0}'
    assert probe("dingtalk", {"url": DINGTALK, "secret": "SECabc"}) == ""
    query = parse_qs(urlsplit(chat.calls[0].path).query)
    signature = hmac.digest(b"SECabc", f"{query['timestamp'][0]}\nSECabc".encode(), "sha256")
    assert (query["access_token"], query["sign"]) == (["abc123"], [base64.b64encode(signature).decode()])


def test_a_refusal_inside_a_200_is_a_failure(probe, chat):
    chat.reply = b'{"errcode": 93000}'
    assert probe("wecom", {"url": WECOM}).endswith("answered with error 93000.")
    chat.reply = b'{"errcode": 0}'
    assert probe("wecom", {"url": WECOM}) == ""
    assert "There is no alarm" in json.loads(chat.calls[-1].body)["text"]["content"]


def test_teams_gets_a_card(probe, closing, tls, certificate, monkeypatch):
    server = closing(WebServer(tls))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert probe("teams", {"url": f"workflows://127.0.0.1:{server.port}/abc123/signature"}) == ""
    assert b"AdaptiveCard" in server.calls[0].body and b"Test from Workshop Twin" in server.calls[0].body


def test_any_other_apprise_address_works(probe, web):
    assert probe("apprise", {"url": f"json://127.0.0.1:{web.port}/in"}) == ""
    assert web.titles == ["Test from Workshop Twin"]
