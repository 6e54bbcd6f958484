"""Small scenes for the engine: cameras over a bare floor, filmed by the simulator's sensor."""

import numpy as np

from simulator.bodies import Activity, Bodies
from simulator.hall import hung_camera, rectangle
from simulator.sensor import PERFECT, Sensor
from twin.engine import Engine
from twin.observations import Observation
from twin.plan.limits import Zone
from twin.plan.workshop import Plan

ABOVE = hung_camera("above", "Above", (6, 4), (6, 4), 110)
WEST = hung_camera("west", "West", (-6, 4), (5, 4), 70)
EAST = hung_camera("east", "East", (18, 3), (7, 4), 70)
SOUTH = hung_camera("south", "South", (6, -8), (6, 3), 75)
LOW = hung_camera("low", "Low", (-3, 4), (6, 4), 70, mount_m=2.2)
CELL = Zone(slug="cell", name="Cell", polygon=rectangle(3, 2, 9, 6), max_people=2)
THREE = [(4.0, 3.0), (6.0, 5.0), (8.0, 3.5)]


def floor(*cameras, **parts):
    return Plan(slug="floor", name="Floor", floor=rectangle(0, 0, 12, 8), cameras=cameras, zones=(CELL,), **parts)


class Scene:
    """The engine is given ``plan``; the pictures are of ``real``, where the two differ."""

    def __init__(self, plan, real=None, fps=5, flaws=PERFECT):
        real = real or plan
        self.engine, self.fps, self.flaws = Engine(plan), fps, flaws
        self.sensors = {camera.slug: Sensor(real, camera.model()) for camera in real.cameras}
        self.frame = 0
        self.ticks = []

    @property
    def now(self):
        return self.frame / self.fps

    def film(self, people, activity=Activity.STAND):
        """Each camera's observation of this moment. ``people`` are places, or a function of time that gives them."""
        bodies = Bodies.placed(people(self.now) if callable(people) else people, activity)
        return [
            Observation(camera=slug, time=self.now, boxes=sensor.boxes(bodies, self.flaws, self.frame * 100 + number))
            for number, (slug, sensor) in enumerate(self.sensors.items())
        ]

    def run(self, seconds, people, activity=Activity.STAND, edit=lambda observation: observation):
        """The ticks of these seconds. ``edit`` changes each observation, or withholds it by giving None."""
        first = len(self.ticks)
        for _ in range(round(seconds * self.fps)):
            for observation in filter(None, map(edit, self.film(people, activity))):
                self.engine.observe(observation, self.now)
            self.ticks.append(self.engine.step(self.now))
            self.frame += 1
        return self.ticks[first:]


def changed(camera=None, **changes):
    """An edit of one camera's observations, or of all. A change may be a function of the observation."""

    def edit(observation):
        if camera not in (None, observation.camera):
            return observation
        values = {key: change(observation) if callable(change) else change for key, change in changes.items()}
        return observation.model_copy(update=values)

    return edit


def scored(score):
    return changed(boxes=lambda observation: [(*box[:4], score) for box in observation.boxes])


def counts(ticks):
    return {len(tick.ids) for tick in ticks}


def ids(ticks):
    return {int(number) for tick in ticks for number in tick.ids}


def worst_error_m(tick, people):
    return np.linalg.norm(np.array(people)[:, None] - tick.xy, axis=2).min(axis=1, initial=np.inf).max()
