"""The two kinds of installation that the fault run hurts, each with two edges of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.faults_scene import EDGES
from benchmarks.faults_tools import Clock, Disk
from benchmarks.plant_harness import TWIN, WEBS, Plant
from benchmarks.plant_processes import Process, Relay
from workshop_twin.ports import free_address

# `workshop-twin` sets the last for itself, but the edges here load NumPy before it can.
SETTINGS = {"TWIN_TEACHER": "", "TWIN_WORK_NICE": "5", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Site:
    """The first edge is the one that gets hurt: ``cable`` and ``clock`` are its alone. All write to ``disk``."""

    processes: dict[str, Process]
    plant: Plant | None
    urls: list[str]
    token: str
    disk: Disk
    cable: Relay
    clock: Clock

    def tree(self, *names: str) -> list[psutil.Process]:
        roots = [psutil.Process(self.processes[name].pid) for name in names if self.processes[name].running]
        return [each for root in roots for each in (root, *root.children(recursive=True))]

    def kill_supervised(self, command: str) -> None:
        """``kill -9`` those of `serve`'s processes that run this command."""
        for process in self.tree("serve"):
            with suppress(psutil.NoSuchProcess):
                if process.cmdline()[len(TWIN) :][:1] == [command]:
                    process.kill()


@contextmanager
def running_site(kind: str, outside: Path, webhook: str) -> Iterator[Site]:
    """Logs, the script and the watched folders lie ``outside`` the disk that gets full."""
    with ExitStack() as ending:
        disk, clock, plant = Disk(outside / "disk"), Clock(outside / "clock"), None
        ending.callback(disk.close)
        if kind == "plant":
            plant = Plant(outside, home=disk.folder / "home", cluster=disk.folder / "cluster", environment=SETTINGS)
            environment, processes = ending.enter_context(plant).environment, plant.processes
            urls, cables = [plant[web].url for web in WEBS], [plant.relay(edge) for edge in EDGES]
        else:
            own = {"TWIN_HOME": str(disk.folder / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
            environment, port = os.environ | SETTINGS | own, free_address()[1]
            serve = Process([*TWIN, "serve", "--port", port], environment, outside / "serve.log", port=port)
            ending.callback(serve.kill)
            processes, urls = {"serve": serve}, [serve.url]
            cables = [ending.enter_context(closing(Relay(free_address()[1], [port]))) for _ in EDGES]
        secrets = _set_up(environment, str(outside), webhook, plant is None)
        for edge, cable, skew in zip(EDGES, cables, [clock.environment, {}], strict=True):
            line = [sys.executable, "-m", "benchmarks.faults_scene", "edge", "--server", cable.url]
            own = {"TWIN_HOME": str(disk.folder / edge), "TWIN_EDGE_TOKEN": secrets[edge]}
            processes[edge] = Process(line, environment | own | skew, outside / f"{edge}.log")
            ending.callback(processes[edge].kill)
        for process in processes.values():
            process.start()
        yield Site(processes, plant, urls, secrets["admin"], disk, cables[0], clock)


def _set_up(environment: dict[str, str], *arguments: object) -> dict[str, str]:
    program = f"from benchmarks.faults_setup import set_up; set_up(*{arguments!r})"
    printed = subprocess.check_output([*TWIN, "shell", "--no-imports", "-c", program], env=environment)
    return dict(json.loads(printed))
