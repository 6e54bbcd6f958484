"""How well the engine counts: ``python -m benchmarks.counting [pets] [crowd] [hour]``.

``pets`` and ``crowd`` are scored by ``tools/score.py`` beside the data folder, which shares no code with the product.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.ndimage import find_objects, label
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from benchmarks.data import DATA
from simulator.hall import demo_plan, hung_camera, rectangle
from simulator.observations import observe
from simulator.sensor import Flaws
from simulator.world import World
from twin.observations import Observation
from twin.plan.files import read_plan
from twin.plan.limits import Zone
from twin.plan.workshop import Plan
from twin.recordings import in_time_order, replay
from vision.arrays import Flags, Floats

HELD_OUT_FRAME = 450  # the defaults were chosen on frames 0 to 399
FIGURES = (
    "mota",
    "missed",
    "ghosts",
    "id_switches",
    "median_error_m",
    "zone_count_right",
    "breach_shown",
    "falsely_over",
)
FPS = 5
BREACH_S = 2.0
MATCH_M = 1.0
TIGHT_M = 1.0  # someone with two others this near is in a tight group
TOO_MANY = {"max_people", "density", "no_entry"}


def score(plan: Plan, truth: Iterable[Any], snapshots: Iterable[Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("workshop", "truth", "snapshots")]
        for file, lines in zip(files, ([plan.model_dump(mode="json")], truth, snapshots), strict=True):
            file.write_text("\n".join(map(json.dumps, lines)), "utf-8")
        command = [sys.executable, str(DATA.parent / "tools" / "score.py"), "tracks", *map(str, files)]
        figures: dict[str, Any] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return figures


def report(name: str, plan: Plan, observations: Iterable[Observation], truths: dict[str, list[Any]]) -> None:
    snapshots = [tick.snapshot for tick in replay(plan, observations)]
    flagged = ", ".join(slug for slug, camera in snapshots[-1]["cameras"].items() if camera["disagrees"])
    for frames, truth in truths.items():
        figures = score(plan, truth, snapshots)
        print("", name, frames, *(figures[figure] for figure in FIGURES), flagged, "", sep=" | ", flush=True)


def pets(detections: Path | None) -> None:
    folder = DATA / "pets"
    one, seven = read_plan(folder / "workshop.json"), read_plan(folder / "workshop-7-views.json")
    truth = [json.loads(line) for line in (folder / "truth.jsonl").read_text("utf-8").splitlines()]
    parts = {"all": truth, f"from {HELD_OUT_FRAME}": truth[HELD_OUT_FRAME:]}
    if detections:
        report("view 1, these detections", one, in_time_order(one, detections), parts)
        return
    recorded = list(in_time_order(seven, folder / "observations-7-views.jsonl"))
    report("view 1", one, (seen for seen in recorded if seen.camera == "view-1"), parts)
    report("seven views", seven, recorded, parts)
    report("without view 1", seven, (seen for seen in recorded if seen.camera != "view-1"), parts)
    times = {frame["time"] for frame in truth[::4]}
    slow = {name: [frame for frame in frames if frame["time"] in times] for name, frames in parts.items()}
    report("seven views at 1.75 fps", seven, (seen for seen in recorded if seen.time in times), slow)


def crowd() -> None:
    """Forty people on 12 × 20 m at 2 fps, who gather in a tight group every minute."""
    spots = [(-2, -3), (14, -2), (14, 22), (-2, 23), (-4, 9), (15, 12), (6, 25)]
    zone = Zone(slug="middle", name="Middle", polygon=rectangle(3, 6, 9, 13), max_people=8)
    for mount_m in (8.0, 2.5):
        cameras = tuple(hung_camera(f"c{n}", "Camera", at, (6, 10), 70, 2, mount_m) for n, at in enumerate(spots))
        plan = Plan(slug="square", name="Square", floor=rectangle(0, 0, 12, 20), cameras=cameras, zones=(zone,))
        world = World(plan, 40, seed=11, duration_s=180, crowd_every_s=60)
        observations = (seen for _, seen in observe(world, Flaws(missed=0.1, false_boxes=1), 2))
        report(f"40 people at 2 fps, seven cameras {mount_m:g} m up", plan, observations, {"all": list(world.truth(2))})


def hour(minutes: float, seed: int) -> None:
    plan = demo_plan()
    plan = plan.model_copy(update={"zones": tuple(zone.model_copy(update={"hold_s": 1.0}) for zone in plan.zones)})
    world = World(plan, 60, seed, minutes * 60)
    rows, tight, lost, ghosts = [], [], [], 0
    for number, tick in enumerate(replay(plan, (seen for _, seen in observe(world, Flaws(missed=0.1), FPS)))):
        alarms = {condition.subject for condition in tick.judgement.conditions if condition.kind in TOO_MANY}
        rows.append([(z.count or 0, z.limit or 0, slug in alarms) for slug, z in tick.judgement.zones.items()])
        if number % FPS == FPS - 1:
            true = world.positions([tick.time])[0]
            tight.append((cdist(true, true) < TIGHT_M).sum(axis=1) > 2)
            lost.append(_unmatched(true, tick.xy))
            ghosts += len(tick.xy) - int((~lost[-1]).sum())
    counts, limits, alarming = np.array(rows).transpose(2, 1, 0)
    true_counts = _true_counts(plan, world, len(rows))
    breaches = unalarmed = alarms_opened = false = 0
    for over, alarm in zip(true_counts > limits, alarming > 0, strict=True):
        long = [run for run in _runs(over) if run.stop - 1 - run.start > BREACH_S * FPS]
        breaches, unalarmed = breaches + len(long), unalarmed + sum(not alarm[run].any() for run in long)
        for run in _runs(alarm):
            alarms_opened += 1
            false += not over[max(run.start - round(BREACH_S * FPS), 0) : run.start + 1].any()
    grouped, missed = np.array(tight), np.array(lost)
    print(f"{minutes:g} simulated minutes: 19 cameras, 60 workers, 10% of boxes missed, seed {seed}")
    print(f"breaches longer than {BREACH_S:g} s: {breaches}, of which no alarm: {unalarmed}")
    print(f"alarms: {alarms_opened}, of which false: {false}")
    print(f"zone counts exact: {np.mean(counts == true_counts):.2%}, too low: {np.mean(counts < true_counts):.2%}")
    print(f"person-seconds uncounted in tight groups: {(missed & grouped).sum()} of {grouped.sum()}")
    print(f"person-seconds uncounted elsewhere: {(missed & ~grouped).sum()} of {(~grouped).sum()}; ghosts: {ghosts}")


def _true_counts(plan: Plan, world: World, ticks: int) -> Floats:
    shapes = np.array([shapely.Polygon(zone.polygon) for zone in plan.zones])[:, None, None]
    shapely.prepare(shapes)
    spans = (world.positions(times) for times in np.array_split(np.arange(ticks) / FPS, 1 + ticks // 500))
    return np.hstack([shapely.intersects_xy(shapes, xy[..., 0], xy[..., 1]).sum(axis=2) for xy in spans])


def _unmatched(true: Floats, found: Floats) -> Flags:
    distance_m = cdist(true, found)
    i, j = linear_sum_assignment(np.where(distance_m < MATCH_M, distance_m, 1e3))
    return ~np.isin(np.arange(len(true)), i[distance_m[i, j] < MATCH_M])


def _runs(flags: Flags) -> Iterator[slice]:
    return (run for (run,) in find_objects(label(flags)[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["pets", "crowd", "hour"])
    parser.add_argument(
        "--detections", type=Path, help="score what detect wrote for view-1.mp4, not the recorded boxes"
    )
    parser.add_argument("--minutes", type=float, default=60, help="of the simulated hour")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if {"pets", "crowd"} & set(options.parts):
        if not DATA.is_dir():
            parser.error(f"the data folder {DATA} is missing; set TWIN_DATA")
        print("", "scene", "frames", *FIGURES, "flagged", "", sep=" | ")
        print("|---" * (len(FIGURES) + 3) + "|")
    if "pets" in options.parts:
        pets(options.detections)
    if "crowd" in options.parts:
        crowd()
    if "hour" in options.parts:
        hour(options.minutes, options.seed)


if __name__ == "__main__":
    main()
