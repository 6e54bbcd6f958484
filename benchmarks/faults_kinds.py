"""The faults. Each returns when its fault has ended: from then, the map has ten seconds to come back."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from benchmarks.faults_clients import Clients
from benchmarks.faults_ledger import Silence, Violation
from benchmarks.faults_scene import EDGES, Script
from benchmarks.faults_sites import Site

DOWN_S = 5.0  # long enough for every camera to count as silent
CUT_S = 60.0
FULL_S = 12.0
STOP_WITHIN_S = 8.0
DOWNLOADS = 16
SKEW_S = 3600
VICTIM = EDGES[0]


@dataclass
class Run:
    site: Site
    script: Script
    clients: Clients
    job_log: Path
    silences: list[Silence] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)

    def meanwhile(self, seconds: float) -> None:
        """The crowd moves on during each fault, so that one breach ends in it and another begins."""
        self.script.move_on()
        time.sleep(seconds)

    def wait_for(self, condition: Callable[[], object], within_s: float) -> bool:
        deadline = time.monotonic() + within_s
        while not (met := bool(condition())) and time.monotonic() < deadline:
            time.sleep(0.1)
        return met

    def job_starts(self) -> list[float]:
        lines = self.job_log.read_text().splitlines() if self.job_log.exists() else []
        return [float(line.split()[1]) for line in lines]

    def shown_alarms(self) -> set[tuple[str, str]]:
        return {(each["kind"], each["subject"]) for each in self.clients.pushed[0][-1].snapshot.get("alarms", ())}

    @contextmanager
    def victim_silent(self) -> Iterator[None]:
        began = time.time()
        yield
        self.silences.append(Silence(VICTIM, began, time.time()))

    def kill_and_start(self, *names: str, down_s: float = DOWN_S) -> None:
        for name in names:
            self.site.processes[name].kill()
        self.meanwhile(down_s)
        for name in names:
            self.site.processes[name].start()

    def kill(self, command: str, *in_a_plant: str) -> None:
        """`serve` starts its own again."""
        if self.site.plant:
            self.kill_and_start(*in_a_plant, down_s=1)
        else:
            self.site.kill_supervised(command)
            self.meanwhile(0)


def web(run: Run) -> None:
    run.kill("web", "web1")


def web_stop(run: Run) -> None:
    """SIGTERM, as in an upgrade, with downloads under way."""
    process = run.site.processes["web1"]
    address = f"{process.url}/static/rest_framework/css/bootstrap.min.css"
    with ThreadPoolExecutor(DOWNLOADS) as pool, httpx.Client(trust_env=False) as client:
        downloads = [pool.submit(client.get, address) for _ in range(DOWNLOADS * 20)]
        wait(downloads[:DOWNLOADS])
        began = time.time()
        process.stop()
    if time.time() - began > STOP_WITHIN_S:
        run.violations.append(Violation(began, f"a web process took over {STOP_WITHIN_S:.0f} s to stop"))
    run.meanwhile(0)
    process.start()


def engine(run: Run) -> None:
    assert run.site.plant
    active = run.site.plant.active_engine()
    assert active, "no engine is active"
    run.kill_and_start(active, down_s=0)


def serve(run: Run) -> None:
    """The supervisor alone: its children must go by themselves."""
    run.site.tree("serve")[0].kill()
    run.meanwhile(3)
    run.site.processes["serve"].start()


def edge(run: Run) -> None:
    if not run.site.plant:
        run.site.kill_supervised("edge")
    with run.victim_silent():
        run.kill_and_start(VICTIM)


def worker(run: Run) -> None:
    before = len(run.job_starts())
    run.wait_for(lambda: len(run.job_starts()) > before, 20)  # in the middle of a job
    run.kill("worker", "infer", "train")


def beat(run: Run) -> None:
    run.kill("beat", "beat")


def redis(run: Run) -> None:
    run.kill_and_start("redis")


def postgres(run: Run) -> None:
    assert run.site.plant
    run.kill_and_start("postgres")
    run.site.plant.start("postgres")


def postgres_restart(run: Run) -> None:
    assert run.site.plant
    run.site.plant["postgres"].stop()
    run.meanwhile(0)
    run.site.plant.start("postgres")


def cut(run: Run) -> None:
    run.site.cable.stall()
    with run.victim_silent():
        run.meanwhile(CUT_S)
    run.site.cable.mend()


def clock_ahead(run: Run) -> None:
    run.site.clock.move(SKEW_S)
    run.meanwhile(1)


def clock_back(run: Run) -> None:
    run.site.clock.move(-SKEW_S)
    run.meanwhile(1)


def disk(run: Run) -> None:
    """First nearly, which must raise an alarm. Then wholly, while a breach comes and goes."""
    site, writers = run.site, run.site.tree(*run.site.processes.keys() - {"redis"})
    site.disk.fill(writers, leaving_mb=50)
    if site.disk.mounted and not run.wait_for(lambda: ("storage", "disk") in run.shown_alarms(), 10):
        run.violations.append(Violation(time.time(), "no alarm told of the filling disk"))
    for _ in range(2):
        run.script.move_on()
        run.wait_for(lambda: site.disk.fill(writers), FULL_S / 2)
    site.disk.clear()
    if site.plant:
        site.plant.start("postgres")  # it stops when it cannot write its log


ANYWHERE = (clock_ahead, clock_back, edge, disk, beat, worker, cut)  # a killed worker's job waits out the cut
FAULTS: dict[str, dict[str, Callable[[Run], None]]] = {
    kind: {fault.__name__.replace("_", "-"): fault for fault in (*own, *ANYWHERE)}
    for kind, own in {
        "plant": (web, web_stop, engine, redis, postgres, postgres_restart),
        "serve": (web, serve),
    }.items()
}
