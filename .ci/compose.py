"""Runs docker/compose.yaml with no Docker engine: compose.py WORKSHOP_FILE, by way of `make check-compose`.

Each service's own command, settings and health check run as a process on loopback, in this network namespace.
Folders stand for the volumes, and the programs on PATH for the images.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import httpx
import psutil
from visitor import become_admin, read_pages, see_people, until
from websockets.sync.client import connect

HOST = "twin.test"
DOCKER = Path(__file__).resolve().parent.parent / "docker"
NOT_ROOT = ["unshare", "--map-user=nobody", "--map-group=65534"]
IMAGES = {  # what each sets for itself
    "workshop-twin": dict(re.findall(r"\b(TWIN_HOME|XDG_CACHE_HOME)=(\S+)", (DOCKER / "Dockerfile").read_text())),
    "caddy": {"XDG_DATA_HOME": "/data", "XDG_CONFIG_HOME": "/data"},
    "postgres": {"PGDATA": "/var/lib/postgresql/data"},
    "redis": {},
}


class Service:
    def __init__(self, name: str, described: dict[str, Any], folder: Path) -> None:
        self.name, self.described, self.log = name, described, folder / f"{name}.log"
        self.image = described["image"].partition(":")[0]
        self.mounts = {each["target"]: folder / each["source"] for each in described.get("volumes", ())}
        settings = IMAGES[self.image] | described["environment"]
        self.environment = {"HOME": str(folder), "PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        self.environment |= {key: self.here(value) for key, value in settings.items()}
        self.folder = folder
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def here(self, word: str) -> str:
        return str(self.mounts.get(word, word))

    def run(self, *words: str, given: str = "", may_fail: bool = False) -> bool:
        line = [*NOT_ROOT, *map(self.here, words)]
        done = subprocess.run(line, env=self.environment, input=given, capture_output=True, text=True)
        assert may_fail or not done.returncode, done.stderr
        return not done.returncode

    def start(self) -> None:
        words = self.described.get("command") or ["postgres"]
        if self.image == "workshop-twin":
            words = ["workshop-twin", *words]
        elif self.image == "postgres":
            words = self.make_database()
        line = [*([] if self.image == "caddy" else NOT_ROOT), *map(self.here, words)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(line, env=self.environment, cwd=self.folder, stdout=log, stderr=log)

    def make_database(self) -> list[str]:
        """As the image's entry point does."""
        user, password = self.environment["POSTGRES_USER"], self.folder / "password"
        password.write_text(self.environment["POSTGRES_PASSWORD"])
        self.run("initdb", "-A", "scram-sha-256", "-U", user, f"--pwfile={password}", "--no-sync")
        self.run("postgres", "--single", "postgres", given=f"CREATE DATABASE {user}")
        return ["postgres", "-k", ""]

    def ready(self) -> bool:
        assert self.process
        if "test" not in self.described["healthcheck"]:
            assert self.process.wait() == 0, self.name
            return True
        assert self.running, f"{self.name} has ended"
        return self.run(*self.described["healthcheck"]["test"][1:], may_fail=True)


def read_compose(folder: Path) -> dict[str, Service]:
    copy = shutil.copytree(DOCKER, folder / "docker", ignore=shutil.ignore_patterns("*.env", "certificates"))
    subprocess.run([copy / "configure", HOST], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(
        ["docker-compose", "-f", "compose.yaml", "-f", "compose.gpu.yaml", "config", "-q"], cwd=copy, check=True
    )
    described = json.loads(subprocess.check_output(["docker-compose", "config", "--format", "json"], cwd=copy))
    for name in (*described["volumes"], "bin"):
        (folder / name).mkdir(mode=0o700)
    (folder / "bin/probe").symlink_to(copy / "probe.py")
    (folder / "hosts").write_text(f"127.0.0.1 localhost {HOST} {' '.join(described['services'])}\n")
    subprocess.run(["mount", "--bind", folder / "hosts", "/etc/hosts"], check=True)
    return {name: Service(name, each, folder) for name, each in described["services"].items()}


def bring_up(services: dict[str, Service]) -> None:
    order = TopologicalSorter({name: each.described.get("depends_on", ()) for name, each in services.items()})
    order.prepare()
    while names := order.get_ready():
        for name in names:
            services[name].start()
        for name in names:
            until(services[name].ready, f"{name} is ready")
        order.done(*names)


def visit(services: dict[str, Service], workshop: Path) -> None:
    web, slug = services["web-1"], json.loads(workshop.read_text())["slug"]
    web.run("workshop-twin", "import_workshop", str(workshop))
    trust = ssl.create_default_context(
        cafile=services["proxy"].mounts["/data"] / "caddy/pki/authorities/local/root.crt"
    )
    with httpx.Client(base_url=f"https://{HOST}", verify=trust, timeout=120, trust_env=False) as client:
        assert client.get(f"http://{HOST}/").headers["Location"] == f"https://{HOST}/"
        assert client.get("/healthz").headers["Strict-Transport-Security"]
        large = {"url": f"/api/v1/workshops/{slug}/observations/", "content": b" " * 12_000_000}
        assert client.post(**large).status_code == 401
        assert client.request("GET", **large).status_code == 413
        become_admin(client, web.log)
        token = next(value for name, value in client.cookies.items() if "csrf" in name)
        headers = {"X-CSRFToken": token, "Origin": f"https://{HOST}", "Content-Type": "application/json"}
        refusal = client.post(**large, headers=headers).json()["detail"]
        assert "char 12000000" in refusal, refusal  # the twin read it all, so the proxy let it by
        see_people(client, slug)
        read_pages(client, slug)

        def listen() -> None:
            cookie = {"Cookie": f"twin_session={client.cookies['twin_session']}"}
            address = f"wss://{HOST}/ws/workshops/{slug}/"
            with connect(address, ssl=trust, origin=f"https://{HOST}", additional_headers=cookie, proxy=None) as socket:
                until(lambda: json.loads(socket.recv(120)).get("people"), "people over the WebSocket")

        listen()
        for name in ("web-1", "engine-1"):
            process = services[name].process
            assert process
            process.kill()
            process.wait()
            print(f"  {name} is killed")
        listen()


def main(workshop: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        services = read_compose(Path(folder))
        try:
            bring_up(services)
            visit(services, workshop)
        except BaseException:
            for log in Path(folder).glob("*.log"):
                print(f"== {log.stem}\n{log.read_text()[-3000:]}")
            raise
        finally:
            for last in (False, True):
                running = [each for each in services.values() if (each.image in ("postgres", "redis")) == last]
                processes = [psutil.Process(each.process.pid) for each in running if each.running]
                for process in processes:
                    process.terminate()
                for process in psutil.wait_procs(processes, 30)[1]:  # as Docker does after stop_grace_period
                    print("  it would not stop:", *process.cmdline())
                    process.kill()
    print("The Compose file works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
