"""``kill -9`` of a real server in mid-alarm."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.waiting import wait_for
from tests.workshops import IN_PRESS, hall_document, observations_of


@pytest.fixture
def webhook():
    """It leaves every request unanswered until ``answering`` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not server.answering.is_set():
                server.unanswered.append(message)
                server.answering.wait()
                return
            server.answered.append(message)
            self.send_response(204)
            self.end_headers()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answering, server.unanswered, server.answered = threading.Event(), [], []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.answering.set()
    server.shutdown()
    server.server_close()


def test_a_kill_while_the_notification_is_on_its_way_loses_and_doubles_nothing(server, webhook, plan, tmp_path):
    file = tmp_path / "hall.json"
    file.write_text(json.dumps(hall_document()))
    api = server.start("--workshop", file).api("admin")
    address = {"url": f"http://127.0.0.1:{webhook.server_port}/", "secret": "a signing secret"}
    api.post("receivers/", json={"name": "Gatehouse", "kind": "webhook", "settings": address}).raise_for_status()

    def showing(people, until, what):
        def observe():
            seen = [each.model_dump(mode="json") for each in observations_of(plan, people, time.time())]
            api.post("workshops/hall/observations/", json=seen).raise_for_status()
            return until()

        return wait_for(observe, what, every=0.15)

    def crowding(alarms):  # on a busy machine the camera may also be reported late
        return [alarm for alarm in alarms if alarm["kind"] == "max_people"]

    def stored():
        return crowding(api.get("workshops/hall/alarms/").json()["results"])

    def shown():
        return crowding(api.get("workshops/hall/snapshot/").json().get("alarms", []))

    def heard():
        return {message["id"]: message["type"] for message in webhook.answered if crowding([message["data"]])}

    [before] = showing(IN_PRESS[:3], lambda: webhook.unanswered and stored(), "the notification to be on its way")
    server.kill()
    webhook.answering.set()
    server.start()

    [carried] = wait_for(shown, "the alarm to be taken up")
    assert (carried["id"], carried["value"]) == (before["id"], None)
    showing(IN_PRESS[:3], lambda: heard() and shown()[0]["value"] == 3, "the notification, and the people again")
    showing([], lambda: "alarm.closed" in heard().values(), "the alarm to end")
    [after] = stored()
    assert (after["id"], after["opened"], after["peak"]) == (before["id"], before["opened"], 3)
    assert list(heard().values()) == ["alarm.opened", "alarm.closed"]
    assert webhook.unanswered[0]["id"] in [message["id"] for message in webhook.answered]
