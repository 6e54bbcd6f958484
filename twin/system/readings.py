"""How the installation is doing, for the system page and for Prometheus alike."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from twin.accounts.models import Token
from twin.jobs.models import Job, Queue
from twin.jobs.sending import has_worker
from twin.layout.models import CameraLink, Workshop
from twin.live.edges import edges_in_touch, lacking_an_edge
from twin.live.presence import Process, processes
from twin.live.sharing import store
from twin.live.snapshots import current_snapshot, fresh
from twin.outbox.models import Delivery, State
from twin.snapshots import Snapshot
from twin.system.models import Backup


@dataclass(frozen=True)
class EngineReading:
    workshop: Workshop
    running: bool
    snapshot: Snapshot

    @property
    def cameras_ok(self) -> int:
        return sum(camera["status"] == "ok" for camera in self.snapshot["cameras"].values())

    @property
    def fps(self) -> float:
        return sum(camera["fps"] for camera in self.snapshot["cameras"].values())

    @property
    def fps_wanted(self) -> float:
        return sum(camera.fps for camera in self.workshop.plan.cameras)


@dataclass(frozen=True)
class QueueReading:
    name: str
    has_worker: bool
    jobs: int  # due or running


@dataclass(frozen=True)
class EdgeReading:
    token: Token
    name: str
    cameras: int


@dataclass(frozen=True)
class Readings:
    engines: list[EngineReading]
    queues: list[QueueReading]
    messages_waiting: int
    disk_free_bytes: int
    disk_bytes: int
    last_backup: Backup | None  # that succeeded
    processes: list[Process]
    edges: list[EdgeReading]
    without_edge: list[CameraLink]
    redis_answers: bool | None  # None without one

    @property
    def roles(self) -> dict[str, int]:
        """How many processes serve pages, run the engines, and stand by."""
        engines = [each.engine for each in self.processes]
        webs = sum(each.web for each in self.processes)
        return {"web": webs, "engine": engines.count("active"), "standby": engines.count("standby")}

    @property
    def keys_differ(self) -> bool:
        return len({each.key_mark for each in self.processes}) > 1


def read() -> Readings:
    jobs = dict(Job.objects.filter(due__lte=timezone.now()).values_list("queue").annotate(Count("pk")))
    disk = shutil.disk_usage(settings.TWIN_HOME)
    return Readings(
        [EngineReading(each, fresh(each.slug) is not None, current_snapshot(each)) for each in Workshop.objects.all()],
        [QueueReading(queue.value, has_worker(queue), jobs.get(queue, 0)) for queue in Queue],
        Delivery.objects.filter(state=State.WAITING).count(),
        disk.free,
        disk.total,
        Backup.objects.exclude(folder="").first(),
        processes(),
        _edges(),
        lacking_an_edge(CameraLink.objects.select_related("workshop", "token")),
        not store.away if store.shared else None,
    )


def _edges() -> list[EdgeReading]:
    edges = edges_in_touch()
    tokens = Token.objects.in_bulk({edge.token for edge in edges})
    return [EdgeReading(tokens[edge.token], edge.name, edge.cameras) for edge in edges if edge.token in tokens]
