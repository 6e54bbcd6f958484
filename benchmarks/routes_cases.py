"""What ``benchmarks.routes`` times. It needs Django set up on an empty database."""

import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any, NamedTuple

from django.conf import settings
from django.test import Client

from benchmarks.routes_site import USUAL, Site
from benchmarks.routes_walk import ask, counted_queries, fill, readings, writings
from twin.accounts.models import User
from workshop_twin.cli import USAGE
from workshop_twin.command import DatabaseCommand

SLOWEST_SHOWN = 30
REPEATED_BELOW_MS = 1000
RUNS = 2


class Cost(NamedTuple):
    first_ms: float  # with nothing cached
    ms: float
    queries: int
    status: int


def measure(*wanted: str) -> None:
    DatabaseCommand().prepare()
    logging.getLogger("django.request").disabled = True  # no engine runs, so /readyz is 503
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create(username="bench", role="admin"), settings.AUTHENTICATION_BACKENDS[-1])
    parts = [each for each in wanted if each != "all"] or [""]
    costs, commands = [], []
    for factor in (1, 10):
        site = fill(f"times-{factor}", USUAL.times(factor))
        print(site.size, flush=True)
        chosen = [each for each in _requests(site) if any(part in each[0] for part in parts)]
        costs.append({name: _cost(client, *request) for name, *request in chosen})
        commands.append(_stored_commands(site) if parts == [""] else {})
    _report(costs[0], costs[1], everything=bool(wanted))
    if parts == [""]:
        print("\n| command | CPU s | at ten times |\n|---|---|---|")
        for name, seconds in commands[0].items():
            print(f"| {name} | {seconds:.1f} | {commands[1][name]:.1f} |")
        names = ", ".join(re.findall(r"(?m)^  (\w+(?:, \w+)*)", USAGE)).split(", ")
        with ThreadPoolExecutor(2) as pool:
            starts = sorted(zip(pool.map(lambda name: _command_s(name, "--help"), names), names, strict=True))
        print("\nCPU s to start: " + ", ".join(f"{name} {seconds:.1f}" for seconds, name in reversed(starts)))


def _requests(site: Site) -> Iterator[tuple[str, str, str, Any]]:
    yield from ((name, "get", url, None) for name, url in readings(site))
    yield from writings(site)


def _cost(client: Client, method: str, url: str, body: Any) -> Cost:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < REPEATED_BELOW_MS:
        with counted_queries() as queries:
            began = time.process_time()
            response, _ = ask(client, method, url, body)
            times.append((time.process_time() - began) * 1000)
    return Cost(times[0], min(times), len(queries), response.status_code)


def _report(usual: dict[str, Cost], large: dict[str, Cost], everything: bool) -> None:
    names = sorted((name for name in large if large[name].status != 405), key=lambda name: -large[name].ms)
    growing = [name for name in names if large[name].queries > usual[name].queries]
    print("\n| route | CPU ms | at ten times | its first time | queries | at ten times |\n|---|---|---|---|---|---|")
    for name in names if everything else dict.fromkeys(names[:SLOWEST_SHOWN] + growing):
        one, ten = usual[name], large[name]
        print(f"| {name} | {one.ms:.0f} | {ten.ms:.0f} | {ten.first_ms:.0f} | {one.queries} | {ten.queries} |")
    middles = [median(costs[name].ms for name in names) for costs in (usual, large)]
    print(f"\n{len(names)} requests: median {middles[0]:.0f} ms, and {middles[1]:.0f} ms at ten times the size")
    print(f"Queries grow in: {', '.join(growing) or 'none'}")
    if refused := [f"{name} ({large[name].status})" for name in names if large[name].status >= 400]:
        print(f"Refused: {', '.join(refused)}")


def _stored_commands(site: Site) -> dict[str, float]:
    """Those whose work depends on what is stored. The others have benchmarks of their own."""
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/workshop.json"
        return {
            "create_token": _command_s("create_token", "--role", "viewer"),
            "reset_password": _command_s("reset_password", "bench"),
            "export_workshop": _command_s("export_workshop", site.workshop.slug, into=file),
            "import_workshop": _command_s("import_workshop", file),
            "backup": _command_s("backup", folder),
        }


def _command_s(*arguments: str, into: str = os.devnull) -> float:
    program = [sys.executable, "-m", "workshop_twin", *arguments]
    output = (os.POSIX_SPAWN_OPEN, 1, into, os.O_WRONLY | os.O_CREAT, 0o600)
    _, status, used = os.wait4(os.posix_spawn(sys.executable, program, os.environ, file_actions=[output]), 0)
    assert status == 0, arguments
    return used.ru_utime + used.ru_stime
