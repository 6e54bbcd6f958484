"""How the installation is doing, for the system page and for Prometheus alike."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from twin.jobs.models import Job, Queue
from twin.jobs.sending import has_worker
from twin.layout.models import Workshop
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
class Readings:
    engines: list[EngineReading]
    queues: list[QueueReading]
    messages_waiting: int
    disk_free_bytes: int
    disk_bytes: int
    last_backup: Backup | None  # that succeeded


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
    )
