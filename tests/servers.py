"""The twin's own server: ``site`` in this process on the test database, and ``serve`` as users run it."""

import os
import re
import subprocess
import sys
import threading
import time
import uuid
from queue import Queue
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg
import pytest
from django.conf import settings

from tests.callers import PASSWORD, signed_in
from tests.ports import free_port, is_free
from tests.waiting import wait_for
from tests.workshops import observations_of
from twin.live.cameras import receive
from twin.live.hub import hub
from twin.live.runner import Runner


class Site:
    """Daphne, the engine and the services, in real time."""

    def __init__(self, port):
        self.url, self.socket_url = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}"
        self._runner = None
        self._scenes = {}
        self._closing = threading.Event()
        self._cameras = threading.Thread(target=self._film, daemon=True)
        self._cameras.start()

    def start_engine(self):
        self._runner = Runner(hub.publish)
        self._runner.start()

    def stop_engine(self):
        self._runner.stop(within_s=60)

    def show(self, workshop, people, status="ok"):
        """From now on the cameras see people at these floor positions; None silences them."""
        self._scenes[workshop.slug] = (workshop.plan, people, status)

    def sign_in(self, page, role="admin"):
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": signed_in(role).cookies[name].value, "url": self.url}])

    def close(self):
        self._closing.set()
        self._cameras.join()
        self.stop_engine()

    def _film(self):
        while not self._closing.wait(0.2):
            for plan, people, status in list(self._scenes.values()):
                if people is not None:
                    receive(plan.slug, observations_of(plan, people, time.time(), status), time.time())


@pytest.fixture(scope="session")
def _daphne_port():
    from workshop_twin.webserver import WebServer  # Twisted takes a while to import, and most tests do without

    ports = Queue()
    threading.Thread(target=WebServer("127.0.0.1", 0, ports.put, signals=False).run, daemon=True).start()
    return ports.get(timeout=60)


@pytest.fixture
def site(transactional_db, _daphne_port, settings, request):
    site = Site(_daphne_port)
    settings.TWIN_URL = site.url
    site.start_engine()
    yield site
    if "page" in request.fixturenames and (page := request.node.funcargs.get("page")):
        for tab in page.context.pages:  # lest it ask for what the database is about to lose
            tab.close()
    site.close()


class Server:
    """One installation, with a home and a database of its own."""

    def __init__(self, folder, database_url):
        self.home, self.log = folder / "home", folder / "serve.log"
        self.port = free_port()
        self.url, self.socket_url = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}"
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("DJANGO_")}
        self.environment |= {"TWIN_HOME": str(self.home), "DATABASE_URL": database_url, "TWIN_TEACHER": ""}
        self.environment["TWIN_WORK_NICE"] = "0"  # or jobs would starve beside the other tests
        self.arguments = ()
        self.process = None

    def command(self, *arguments, check=True):
        """Runs ``workshop-twin`` on this installation."""
        done = subprocess.run(self._line(*arguments), env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, *arguments):
        """With no arguments, those of the last start."""
        self.arguments = arguments or self.arguments
        line = self._line("serve", "--port", self.port, *self.arguments)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(line, env=self.environment, stdout=log, stderr=log)
        self.wait_until_serving()
        return self

    def wait_until_serving(self):
        wait_for(lambda: self.serving() or self.process.poll() is not None, "the server", timeout=200, every=0.1)
        assert self.process.poll() is None, self.output()

    def serving(self):
        try:
            return httpx.get(f"{self.url}/healthz", timeout=30, trust_env=False, verify=False).status_code == 200
        except httpx.TransportError:
            return False

    def output(self):
        return self.log.read_text()

    def api(self, role="admin"):
        """An httpx client under /api/v1/, with a new token."""
        headers = {"Authorization": f"Bearer {self.command('create_token', '--role', role).stdout.strip()}"}
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=60, trust_env=False)

    def create_admin(self, page):
        """Follows the link that the first start printed, and leaves the page signed in."""
        page.goto(wait_for(lambda: re.search(r"http\S+/welcome/\S+", self.output()), "the first admin's link")[0])
        page.get_by_label("User name").fill("admin")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Create the admin").click()
        page.wait_for_url(lambda url: "/welcome/" not in url)

    def children(self):
        """The supervised processes by name: ``web`` and ``edge``."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            try:
                found |= {name: child for name in ("web", "edge") if name in child.cmdline()}
            except psutil.NoSuchProcess:
                continue
        return found

    def kill(self):
        """``kill -9`` of the supervisor and its children."""
        children = list(self.children().values())
        self.process.kill()
        for child in children:
            try:
                child.kill()
            except psutil.NoSuchProcess:
                continue
        self.process.wait()
        wait_for(lambda: not any(map(alive, children)), "the children to end")
        wait_for(lambda: is_free(self.port), "the port, which a dying process's last thread holds")

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)

    def _line(self, *arguments):
        return [sys.executable, "-m", "workshop_twin", *map(str, arguments)]


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def server(tmp_path):
    """Not yet started: call ``server.start(*arguments)``. It is on PostgreSQL when the tests are."""
    shared_url, name = os.environ.get("DATABASE_URL", ""), f"twin_serve_{uuid.uuid4().hex}"
    postgres = shared_url.startswith("postgres")
    if postgres:
        with psycopg.connect(shared_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
    server = Server(tmp_path, urlsplit(shared_url)._replace(path=f"/{name}").geturl() if postgres else "")
    yield server
    server.stop()
    if server.log.exists():
        print(server.output())
    if postgres:
        with psycopg.connect(shared_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
