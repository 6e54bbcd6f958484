"""Alarms about what cannot be seen. Cameras and zones that fail together have one cause, and so share one alarm."""

from dataclasses import dataclass, field, replace

from twin.alarms.episodes import Episode, Fault
from twin.alarms.models import Kind
from twin.alarms.witnesses import from_recording
from twin.plan.workshop import Plan
from twin.rules.holds import Hold
from twin.snapshots import Snapshot

HOLD_S = 1.0
RELEASE_S = 10.0  # a camera that comes and goes is one fault
TOGETHER_S = 10.0  # what fails this soon after an alarm opened is part of it
GRACE_S = 30.0  # for a camera to start, after a restart or after it is added
NAMES_SHOWN = 2

Key = tuple[str, str]


@dataclass(slots=True)
class _Watch:
    grace_until: float
    hold: Hold = field(default_factory=Hold)


def _key(fault: Fault) -> Key:
    return fault["kind"], fault["slug"]


class Faults:
    def __init__(self, carried_over: list[Episode]) -> None:
        self._open = carried_over
        self._watches = {
            _key(fault): _Watch(0.0, Hold(episode.opened))
            for episode in carried_over
            for fault in episode.faults
            if not fault["over"]
        }

    def follow(self, plan: Plan, snapshot: Snapshot) -> list[Episode]:
        """The alarms that are open, and those that closed just now."""
        time, failing = snapshot["time"], self._failing(plan, snapshot)
        episodes = [self._recovered(episode, time) for episode in self._open]
        alarmed = {_key(fault) for episode in episodes for fault in episode.faults if not fault["over"]}
        fresh = [fault for fault in failing if _key(fault) not in alarmed]
        if any(self._watches[_key(fault)].hold.active for fault in fresh):
            for fault in fresh:  # those still in their hold time come along
                self._watches[_key(fault)].hold = Hold(time)
            if episodes and episodes[-1].closed is None and time - episodes[-1].opened <= TOGETHER_S:
                episode = episodes.pop()
            else:
                episode = Episode(Kind.UNSEEN, "", "", time, simulated=plan.simulated)
            episodes.append(_with_faults(plan, episode, fresh))
        self._open = [episode for episode in episodes if episode.closed is None]
        return episodes

    def _failing(self, plan: Plan, snapshot: Snapshot) -> list[Fault]:
        time, cameras, zones = snapshot["time"], snapshot["cameras"], snapshot["zones"]
        states = [(Kind.CAMERA.value, camera, str(cameras[camera.slug]["status"])) for camera in plan.cameras] + [
            (Kind.UNSEEN.value, zone, "ok" if zones[zone.slug]["covered"] else "") for zone in plan.zones
        ]
        watches, failing = {}, []
        for kind, thing, status in states:
            watch = watches[kind, thing.slug] = self._watches.get((kind, thing.slug)) or _Watch(time + GRACE_S)
            if status == "ok":
                watch.grace_until = 0.0
            failed = status not in ("ok", "uncalibrated") and time >= watch.grace_until
            watch.hold.update(time, failed, HOLD_S, RELEASE_S)
            if failed:
                failing.append(Fault(kind=kind, slug=thing.slug, name=thing.name, status=status, over=False))
        self._watches = watches
        return failing

    def _recovered(self, episode: Episode, time: float) -> Episode:
        def held(fault: Fault) -> bool:
            watch = self._watches.get(_key(fault))
            return watch is not None and watch.hold.active

        faults: list[Fault] = [fault if held(fault) else {**fault, "over": True} for fault in episode.faults]
        return replace(episode, faults=tuple(faults), closed=time if all(fault["over"] for fault in faults) else None)


def _with_faults(plan: Plan, episode: Episode, fresh: list[Fault]) -> Episode:
    """An alarm is named after its cameras, where any failed: they are why the zones cannot be seen."""
    faults = tuple({_key(fault): fault for fault in (*episode.faults, *fresh)}.values())
    cameras = [fault for fault in faults if fault["kind"] == Kind.CAMERA]
    named, slugs = cameras or faults, {fault["slug"] for fault in cameras}
    more = f" +{len(named) - NAMES_SHOWN}" if len(named) > NAMES_SHOWN else ""
    return replace(
        episode,
        kind=named[0]["kind"],
        subject=named[0]["slug"] if len(named) == 1 else "",
        name=", ".join(fault["name"] for fault in named[:NAMES_SHOWN]) + more,
        faults=faults,
        recording=from_recording(plan, [camera for camera in plan.cameras if camera.slug in slugs]),
    )
