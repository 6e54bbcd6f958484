"""Faults under load, on a plant of real processes and on `serve`. It fails when an invariant does.

Nothing that was acknowledged is lost or doubled, no zone reads ok without evidence, and the map is soon live again.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from pathlib import Path

from benchmarks import faults_ledger as ledger
from benchmarks.faults_clients import Clients, Webhook
from benchmarks.faults_kinds import FAULTS, Run
from benchmarks.faults_ledger import Violation
from benchmarks.faults_scene import BAYS, Script
from benchmarks.faults_sites import running_site
from benchmarks.plant_harness import missing_programs

BACK_WITHIN_S = 10.0
JOB_GAP_S = 120.0  # a dead worker's claim lapses after 45 s, and the next fault may hit the next try
STEADY_S = 3.0
PATIENCE_S = 40.0
COLUMNS = ("site", "fault", "lasted s", "map back after s", "records", "labels", "acknowledged", "violations")


@dataclass(frozen=True)
class Outcome:
    name: str
    start: float
    end: float
    back: float


def map_back(run: Run, after: float, patience_s: float = PATIENCE_S) -> float:
    """Wait until every viewer's map has been live for a while, and say since when."""

    def since() -> float:
        return max(ledger.whole_since(looks, run.script, time.time(), after) for looks in run.clients.pushed)

    run.wait_for(lambda: time.time() - since() >= STEADY_S, patience_s)
    return since()


def suffer(run: Run, name: str, fault: Callable[[Run], None]) -> Outcome:
    start = time.time()
    fault(run)
    end = time.time()
    if (back := map_back(run, end)) - end > BACK_WITHIN_S:
        run.violations.append(Violation(start, f"the map was not back within {BACK_WITHIN_S:.0f} s"))
    run.script.breaches[-1].seen = back < inf
    crowd = {("max_people", f"{letter}{bay}") for letter in run.script.crowded for bay in range(BAYS)}
    # Otherwise the next breach could rightly join an alarm that is still open, and the ledger could not tell.
    run.wait_for(lambda: {alarm for alarm in run.shown_alarms() if alarm[0] == "max_people"} == crowd, PATIENCE_S)
    print(f"{name} took {time.time() - start:.0f} s; the map was back after {back - end:.1f} s", file=sys.stderr)
    return Outcome(name, start, end, back)


def audit(run: Run, webhook: Webhook, outcomes: Sequence[Outcome]) -> list[Violation]:
    """What is still on its way gets time to arrive."""

    def stored() -> Iterator[Violation]:
        yield from ledger.check_alarms(run.clients, run.script, webhook.messages.copy())
        yield from ledger.check_labels(run.clients)
        yield from ledger.check_records(run.clients)

    run.clients.stop_writing()
    run.wait_for(lambda: max(run.job_starts(), default=0) > outcomes[-1].end, JOB_GAP_S)
    run.wait_for(lambda: len(run.shown_alarms()) == len(run.script.crowded) * BAYS, PATIENCE_S)
    deadline = time.monotonic() + PATIENCE_S / 2
    while (found := list(stored())) and time.monotonic() < deadline:
        time.sleep(2)
    for before, after in pairwise(sorted([outcomes[0].start, *run.job_starts(), time.time()])):
        if after - before > JOB_GAP_S:
            found.append(Violation(before, "background jobs stopped"))
    return [*run.violations, *found, *ledger.check_evidence(run.clients, run.script, run.silences)]


def report(kind: str, run: Run, outcomes: Sequence[Outcome], violations: Sequence[Violation]) -> None:
    """Each row has what began from its fault's start to the next one's."""
    clients, bounds = run.clients, [0, *(each.start for each in outcomes[1:]), inf]
    records = [*(at for at, _ in clients.posted.values()), *clients.dropped.values()]
    labels = [at for at, _ in clients.labelled.values()]
    for each, (since, until) in zip(outcomes, pairwise(bounds), strict=True):
        counts = [
            sum(since <= at < until for at in times) for times in (records, labels, clients.acknowledged.values())
        ]
        broken = Counter(what for at, what in violations if since <= at < until)
        words = "; ".join(f"{what} ({times})" for what, times in broken.items()) or "none"
        _row([kind, each.name, f"{each.end - each.start:.0f}", f"{each.back - each.end:.1f}", *counts, words])


def _row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def try_site(kind: str, names: Sequence[str], folder: Path) -> tuple[bool, list[str]]:
    """Whether every invariant held, and what there is to say under the table."""
    folder.mkdir(parents=True)
    script = Script(folder / "script")
    with (
        Webhook() as webhook,
        running_site(kind, folder, webhook.url) as site,
        closing(Clients(site.urls, site.token, folder)) as clients,
    ):
        run = Run(site, script, clients, folder / "jobs")
        if not site.clock.environment and any(name.startswith("clock") for name in names):
            sys.exit("The clock faults need libfaketime (Debian: faketime).")
        if map_back(run, 0, 5 * PATIENCE_S) == inf:
            sys.exit(f"{kind}: the map never came up. See the logs with --keep.")
        if not run.wait_for(clients.stations_work, PATIENCE_S):
            sys.exit(f"{kind}: the stations never started. See the logs with --keep.")
        clients.start_writing()
        script.breaches[0].seen = True
        outcomes = [suffer(run, name, FAULTS[kind][name]) for name in names]
        violations = audit(run, webhook, outcomes)
    report(kind, run, outcomes, violations)
    repeats = len(webhook.messages) - len({message["id"] for message in webhook.messages})
    notes = [f"{kind}: {len(webhook.messages)} webhook messages, {repeats} of them repeats with the same id."]
    notes += [f"{kind}: {len(run.job_starts())} jobs; clients tried again after {dict(clients.retried)}."]
    if not site.disk.mounted:
        notes.append(f"{kind}: mounting a tmpfs was refused, so a limit on file size stood in for the full disk.")
    return not violations, notes


def main() -> None:
    known = list(dict.fromkeys(name for faults in FAULTS.values() for name in faults))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--on", choices=FAULTS, help="default: both")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder, in which the logs are left")
    options = parser.parse_args()
    if unknown := set(options.faults) - set(known):
        parser.error(f"there is no fault {min(unknown)}; there are {', '.join(known)}")
    chosen = {
        kind: [name for name in options.faults or faults if name in faults]
        for kind, faults in FAULTS.items()
        if options.on in (None, kind)
    }
    if not any(chosen.values()):
        parser.error(f"{options.on} has no such fault")
    if chosen.get("plant") and (missing := missing_programs()):
        sys.exit(f"A plant needs {', '.join(missing)}. Install that, or pass --on serve.")
    _row(COLUMNS)
    _row(["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory(prefix="twin-faults-") as scratch:
        Path(scratch).chmod(0o755)  # PostgreSQL may run as another user
        folder = (options.keep or Path(scratch)).resolve()
        results = [try_site(kind, names, folder / kind) for kind, names in chosen.items() if names]
    print("", *(note for _, notes in results for note in notes), sep="\n")
    sys.exit(0 if all(held for held, _ in results) else "An invariant was violated.")


if __name__ == "__main__":
    main()
