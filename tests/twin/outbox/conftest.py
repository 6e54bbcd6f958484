import ssl
import subprocess
import threading
from contextlib import ExitStack

import pytest

from tests.ports import free_port
from tests.twin.outbox.listeners import WebServer
from twin.outbox import attempts, dispatcher
from twin.outbox.messages import news


@pytest.fixture(autouse=True)
def _nothing_leaves_this_machine(monkeypatch):
    for scheme in ("http", "https"):
        monkeypatch.setenv(f"{scheme}_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def closing():
    """Closes whatever it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.callback(thing.close) and thing


@pytest.fixture
def web(closing):
    return closing(WebServer())


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate for 127.0.0.1, with its key beside it."""
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=plant"
    line += " -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.pem"
    subprocess.run(line.split(), cwd=path.parent, check=True, capture_output=True)
    return path


@pytest.fixture
def tls(certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    return context


class Outbox:
    def start(self):
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=dispatcher.dispatch, args=[self.stopping])
        self.thread.start()

    def stop(self):
        self.stopping.set()
        news.ring()
        self.thread.join()
        for thread in threading.enumerate():
            if thread.name.startswith("courier-"):
                thread.join()


@pytest.fixture
def outbox(transactional_db, monkeypatch):
    """The running dispatcher, with its waits shortened."""
    monkeypatch.setattr(dispatcher, "POLL_S", 0.03)
    monkeypatch.setattr(attempts, "LONGEST_WAIT_S", 0.03)
    outbox = Outbox()
    outbox.start()
    yield outbox
    outbox.stop()


@pytest.fixture
def add(api_as):
    """Adds a receiver through the API, and gives its address there."""
    api = api_as("safety")

    def add(kind, settings, **common):
        answer = api.post("/api/v1/receivers/", {"kind": kind, "name": kind, "settings": settings, **common})
        assert answer.status_code == 201, answer.json()
        return f"/api/v1/receivers/{answer.json()['id']}/"

    return add


@pytest.fixture
def probe(add, api_as):
    """Adds a receiver and presses its test button. Gives the problem, which is empty when there was none."""
    api = api_as("safety")
    return lambda kind, settings: api.post(f"{add(kind, settings)}test/").json()["problem"]
