"""What the simulator costs, in CPU time: ``python -m benchmarks.simulator``."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from simulator.hall import CLOSE_UPS, demo_plan
from simulator.observations import observe
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from simulator.world import World

FRAMES = 50


@contextmanager
def timed(what: str, repeats: int = 1) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{what:60}{(time.process_time() - began) / repeats * 1000:10,.1f} ms")


def main() -> None:
    plan = demo_plan()
    with timed("An hour's walks of 60 workers"):
        world = World(plan, 60, 0, 3600)
    with timed("Its observations by 19 cameras"):
        count = sum(1 for _ in observe(world))
    print(f"  {count:,} observations")
    scenery, moments = Scenery(plan), world.during(range(FRAMES))
    renderers = [
        Renderer(scenery, model) for each in plan.cameras if each.slug in CLOSE_UPS and (model := each.model())
    ]
    for size_wh in ((496, 320), (1088, 704)):
        with timed(f"A camera's first picture at {size_wh}", len(renderers)):
            for renderer in renderers:
                renderer.render(moments[0], size_wh)
        with timed(f"Each later picture at {size_wh}", FRAMES * len(renderers)):
            for renderer in renderers:
                for frame in range(FRAMES):
                    renderer.render(moments[frame], size_wh, frame)


if __name__ == "__main__":
    main()
