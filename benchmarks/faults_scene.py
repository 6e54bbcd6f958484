"""The workshop of the fault run, and the script of who stands where. Run as a module, it is an edge that films it."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from math import inf
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from simulator.bodies import Bodies
from simulator.hall import hung_camera, rectangle
from simulator.sensor import Flaws, Sensor
from simulator.steel import PART_WH
from simulator.steel_feed import SOURCE as STEEL
from twin.plan.cameras import Camera
from twin.plan.limits import Zone
from twin.plan.shapes import Workstation
from twin.plan.workshop import Plan
from vision.arrays import Image
from vision.video.frames import Frame, Size
from workshop_twin import cli
from workshop_twin.management.commands.edge import OPENERS

SLUG, SCHEME = "faults", "script"
BAYS, BAY_M = 8, 16.0
EDGES = ("edge-1", "edge-2")  # each has every other bay, and an inspection station of its own name
ALWAYS, IN_TURN = "a", "bcd"  # of each bay's zones, one is crowded throughout and one of the others at a time
CORNERS = dict(zip(ALWAYS + IN_TURN, [(4, 1), (8, 1), (4, 4), (8, 4)], strict=True))
SPOTS = np.array([(1.0, 0.8), (3.0, 0.8), (1.0, 2.2), (3.0, 2.2)])  # one person is ok, and four are over the limit
LIMIT = 2


@cache
def scene_plan(script: Path = Path()) -> Plan:
    bays = [
        hung_camera(f"bay-{bay}", f"Bay {bay}", at, at, 100).model_copy(update={"source": f"{SCHEME}://{bay}{script}"})
        for bay in range(BAYS)
        for at in [((bay + 0.5) * BAY_M, 4.0)]
    ]
    stations = [Camera(slug=e, name=e, image_size=PART_WH, fps=1, counts_people=False, source=STEEL) for e in EDGES]
    zones = [
        Zone(slug=slug, name=slug, polygon=rectangle(x, y, x + 4, y + 3), max_people=LIMIT)
        for bay in range(BAYS)
        for letter, (left, y) in CORNERS.items()
        for slug, x in [(f"{letter}{bay}", bay * BAY_M + left)]
    ]
    return Plan(
        slug=SLUG,
        name="Fault run",
        simulated=True,
        floor=rectangle(0, 0, BAYS * BAY_M, 8),
        cameras=(*bays, *stations),
        zones=tuple(zones),
        workstations=tuple(Workstation(slug=e, name=e, position=(1, 1), kind="inspection") for e in EDGES),
    )


def edge_of(zone: str) -> str:
    return EDGES[int(zone[1:]) % len(EDGES)]


@dataclass
class Breach:
    """Of the zones with this letter, in every bay."""

    letter: str
    start: float = field(default_factory=time.time)
    end: float = inf
    seen: bool = False  # it was still going on when the map was whole, so it must have its alarm


class Script:
    """Edges read it from a file, so that it goes on through their restarts and whatever their clocks say."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.breaches = [Breach(ALWAYS)]
        self.move_on()

    @property
    def crowded(self) -> str:
        return ALWAYS + self.breaches[-1].letter

    def move_on(self) -> None:
        """The crowd leaves one zone of each bay for the next."""
        breach = Breach(IN_TURN[len(self.breaches) % len(IN_TURN)])
        draft = self.file.with_suffix(".new")
        draft.write_text(ALWAYS + breach.letter)
        draft.replace(self.file)
        if len(self.breaches) > 1:
            self.breaches[-1].end = breach.start
        self.breaches.append(breach)

    def crowded_for_s(self, zone: str, at: float) -> float:
        return max([0, *(at - b.start for b in self.breaches if b.letter == zone[0] and b.start <= at < b.end)])


def film(source: str, fps: float, stop: threading.Event) -> Iterator[Frame]:
    _, number, script, _, _ = urlsplit(source)
    bay, plan = int(number), scene_plan()
    model = plan.cameras[bay].model()
    assert model
    sensor, random = Sensor(plan, model), np.random.default_rng(bay)
    while not stop.wait(1 / fps):
        crowded = Path(script).read_text()
        spots = [np.add(SPOTS[: 4 if letter in crowded else 1], corner) for letter, corner in CORNERS.items()]
        people = Bodies.placed(np.add(np.vstack(spots), (bay * BAY_M, 0)))
        boxes = sensor.detect(people[None], Flaws(false_boxes=0), random)[0]
        yield Frame(time.time(), model.image_size, _grey, boxes)


def _grey(size_wh: Size) -> Image:
    return np.full((*size_wh[::-1], 3), 128, np.uint8)


if __name__ == "__main__":
    OPENERS[SCHEME] = film
    cli.main()
