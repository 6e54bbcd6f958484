"""A whole plant of real processes on loopback: PostgreSQL, Redis, two webs, two engines, workers, and any edges."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from signal import SIGINT
from typing import Self

import httpx
import psycopg
from redis import Redis, RedisError

from benchmarks.plant_processes import Process, Relay
from workshop_twin.ports import free_address

WEBS, ENGINES = ("web1", "web2"), ("engine1", "engine2")
START_WITHIN_S = 200
TWIN = (sys.executable, "-m", "workshop_twin")


def missing_programs() -> list[str]:
    return [name for name in ("redis-server", "initdb", "postgres") if not _program(name)]


def _program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off the PATH."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))


class Plant:
    """Entering it starts PostgreSQL and Redis, and migrates. Leaving it ends every process.

    Logs go in ``folder``. ``home`` is TWIN_HOME, and ``cluster`` PostgreSQL's folder.
    """

    def __init__(
        self,
        folder: Path,
        *,
        home: Path | None = None,
        cluster: Path | None = None,
        environment: Mapping[str, str] | None = None,
        free_port: Callable[[], int] = lambda: free_address()[1],
        migrate: bool = True,
    ) -> None:
        self.folder, self._free_port, self._ending = folder, free_port, ExitStack()
        self._migrate = migrate
        self.processes: dict[str, Process] = {}
        self.relays: dict[str, Relay] = {}
        self._http = self._ending.enter_context(httpx.Client(timeout=5, trust_env=False))
        self._owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self._cluster = cluster or Path(self._ending.enter_context(tempfile.TemporaryDirectory(prefix="twin-cluster-")))
        ports = {name: free_port() for name in ("postgres", "redis", *WEBS, *ENGINES)}
        self.database_url = f"postgres://postgres@127.0.0.1:{ports['postgres']}/postgres"
        self.redis_url = f"redis://127.0.0.1:{ports['redis']}"
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("DJANGO_")} | {
            "TWIN_HOME": str(home or folder / "home"),
            "TWIN_URL": f"http://127.0.0.1:{ports['web1']}",
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
            "TWIN_TEACHER": "",
            **(environment or {}),
        }
        self.processes["postgres"] = Process(
            [_program("postgres"), "-D", self._cluster, "-h", "127.0.0.1", "-p", ports["postgres"], "-k", ""],
            {},
            folder / "postgres.log",
            port=ports["postgres"],
            user=self._owner,
            stop_signal=SIGINT,  # on SIGTERM it would wait for its clients to leave
        )
        redis = [_program("redis-server"), "--bind", "127.0.0.1", "--port", ports["redis"], "--save", ""]
        self.add("redis", [*redis, "--dir", folder], ports["redis"])
        for name in (*WEBS, *ENGINES):
            self.add(name, [*TWIN, name[:-1], "--host", "127.0.0.1", "--port", ports[name]], ports[name])
        for queue in ("infer", "train"):
            self.add(queue, [*TWIN, "worker", queue])
        self.add("beat", [*TWIN, "beat"])

    def __enter__(self) -> Self:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._make_cluster()
            self.start("postgres", "redis")
            if self._migrate:
                self.command("migrate")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure: object) -> None:
        for name, process in reversed(self.processes.items()):
            process.stop() if name == "postgres" else process.kill()  # killed, it would leave its shared memory behind
        self._ending.close()

    def __getitem__(self, name: str) -> Process:
        return self.processes[name]

    def add(self, name: str, arguments: Iterable[object], port: int = 0) -> Process:
        """One more process, not yet started."""
        self.processes[name] = Process(list(arguments), self.environment, self.folder / f"{name}.log", port=port)
        return self.processes[name]

    def add_edge(self, name: str, cameras: Iterable[str] = (), *, token: str = "") -> Process:
        """With a home and a relay of its own, and with this token or a new one for these cameras (WORKSHOP/CAMERA)."""
        token = token or self.token("edge", f"--name={name}", *(f"--camera={camera}" for camera in cameras))
        edge = self.add(name, [*TWIN, "edge", "--server", self.relay(name).url])
        edge.environment |= {"TWIN_HOME": str(self.folder / name), "TWIN_EDGE_TOKEN": token}
        edge.environment |= {"DATABASE_URL": "", "REDIS_URL": ""}
        return edge

    def relay(self, name: str) -> Relay:
        """A way to whichever web process runs. Each new one prefers the other."""
        ports = [self[web].port for web in WEBS]
        self.relays[name] = Relay(self._free_port(), ports[::-1] if len(self.relays) % 2 else ports)
        self._ending.callback(self.relays[name].close)
        return self.relays[name]

    def command(self, *arguments: object) -> str:
        """Run ``workshop-twin``, and give what it prints."""
        done = subprocess.run([*TWIN, *map(str, arguments)], env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{arguments[0]} failed: {done.stderr}")
        return done.stdout

    def token(self, role: str, *options: str) -> str:
        return self.command("create_token", f"--role={role}", *options).strip()

    def start(self, *names: str) -> None:
        """Those named, or all. It returns when those that listen answer."""
        chosen = names or tuple(self.processes)
        for name in chosen:
            self[name].start()
        deadline = time.monotonic() + START_WITHIN_S
        for name in chosen:
            while self[name].port and not self.answers(name):
                if time.monotonic() > deadline or not (self[name].running or name == "postgres"):
                    raise RuntimeError(f"{name} did not start:\n{self[name].output()}")
                self[name].start()  # PostgreSQL gives up while the last of its killed processes is still there
                time.sleep(0.1)

    def answers(self, name: str) -> bool:
        with suppress(psycopg.OperationalError, RedisError, httpx.TransportError):
            if name == "postgres":
                psycopg.connect(self.database_url, connect_timeout=5).close()
                return True
            if name == "redis":
                with Redis.from_url(self.redis_url) as redis:
                    return bool(redis.ping())
            return self._http.get(f"{self[name].url}/healthz").status_code == 200
        return False

    def role_of(self, engine: str) -> str | None:
        """``active`` or ``standby``, in its own opinion; None when it does not answer."""
        with suppress(httpx.TransportError):
            return str(self._http.get(f"{self[engine].url}/healthz").json()["role"])
        return None

    def active_engine(self) -> str | None:
        return next((name for name in ENGINES if self.role_of(name) == "active"), None)

    def logs(self) -> str:
        return "".join(f"--- {name}\n{process.output()}" for name, process in self.processes.items())

    def _make_cluster(self) -> None:
        self._cluster.mkdir(parents=True, exist_ok=True)
        if self._owner:
            shutil.chown(self._cluster, self._owner)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        initdb = [str(_program("initdb")), "-D", str(self._cluster), *options]
        subprocess.run(initdb, user=self._owner, cwd="/", check=True, stdout=subprocess.DEVNULL)
