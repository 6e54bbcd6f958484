"""Alarms that ask for a camera to be recalibrated, because it steadily disagrees with the others."""

from dataclasses import dataclass, replace

from twin.alarms.episodes import Episode
from twin.alarms.models import Kind
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.rules.holds import Hold
from twin.snapshots import Snapshot

RELEASE_S = 300.0  # the engine can compare cameras only while people walk where they overlap


@dataclass(slots=True)
class _Request:
    episode: Episode
    hold: Hold
    camera: Camera | None = None  # as it was calibrated when it disagreed


class Disagreements:
    def __init__(self, carried_over: list[Episode]) -> None:
        self._open = {episode.subject: _Request(episode, Hold(episode.opened)) for episode in carried_over}

    def follow(self, plan: Plan, snapshot: Snapshot) -> list[Episode]:
        """The alarms that are open, and those that closed just now."""
        time, waiting, self._open = snapshot["time"], self._open, {}
        for camera in plan.cameras:
            health = snapshot["cameras"][camera.slug]
            disagrees = health["disagrees"] if health["status"] == "ok" else None  # a fault has its own alarm
            request = waiting.get(camera.slug)
            if request is None and disagrees:
                episode = Episode(
                    Kind.RECALIBRATE,
                    camera.slug,
                    camera.name,
                    time,
                    recording=camera.recording,
                    simulated=plan.simulated,
                )
                self._open[camera.slug] = _Request(episode, Hold(time), camera)
            elif request is not None:
                request.camera = request.camera or camera
                if request.camera.calibration == camera.calibration and request.hold.update(
                    time, disagrees, 0, RELEASE_S
                ):
                    self._open[camera.slug] = waiting.pop(camera.slug)
        closed = [replace(request.episode, closed=time) for request in waiting.values()]
        return closed + [request.episode for request in self._open.values()]
