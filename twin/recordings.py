"""The engine run over a file of observations."""

import tempfile
from array import array
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path, PurePath

import numpy as np

from twin.engine import Engine, Tick
from twin.observations import Observation, read_observations
from twin.plan.workshop import Plan
from vision.errors import InputError


def replay(plan: Plan, observations: Iterable[Observation]) -> Iterator[Tick]:
    """A tick for each distinct time of observations that are in order of time."""
    engine = Engine(plan)
    for time, group in groupby(observations, key=lambda observation: observation.time):
        for observation in group:
            engine.observe(observation, time)
        yield engine.step(time)


def in_time_order(plan: Plan, path: Path, *, skip_unknown: bool = False) -> Iterator[Observation]:
    """A file's observations, whatever the order of its lines. The whole file is checked before the first is given.

    They wait on disk, so a long recording costs 24 bytes of memory a line.
    """
    slugs = _slugs(plan)
    times, starts = array("d"), array("q")
    with tempfile.TemporaryFile() as spool:
        for line, observation in read_observations(path):
            if observation.camera in slugs:
                times.append(observation.time)
                starts.append(spool.tell())
                named = observation.model_copy(update={"camera": slugs[observation.camera]})
                spool.write(named.model_dump_json(exclude_unset=True).encode() + b"\n")
            elif not skip_unknown:
                raise InputError(
                    "%(file)s, line %(line)s: the workshop has no camera “%(camera)s” (it has: %(cameras)s).",
                    file=path,
                    line=line,
                    camera=observation.camera,
                    cameras=", ".join(camera.slug for camera in plan.cameras[:20]) or "–",
                )
        if not times:
            raise InputError("%(file)s holds no observations of the workshop's cameras.", file=path)
        for row in np.argsort(times, kind="stable"):
            spool.seek(starts[row])
            yield Observation.model_validate_json(spool.readline())


def _slugs(plan: Plan) -> dict[str, str]:
    """A camera goes by its slug, or by the name of its video if no other has that name, as ``detect`` calls it so."""
    stems = [(PurePath(camera.source).stem, camera.slug) for camera in plan.cameras if camera.source]
    names = [stem for stem, _ in stems]
    return {stem: slug for stem, slug in stems if names.count(stem) == 1} | {c.slug: c.slug for c in plan.cameras}
