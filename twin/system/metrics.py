"""The readings as Prometheus metrics. A count that is unknown is left out, never zero."""

from collections.abc import Iterable, Iterator
from typing import Any

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from twin.live.sharing import store
from twin.system.readings import Readings, read


def _gauge(name: str, meaning: str, labels: str, rows: Iterable[tuple[Any, ...]]) -> Metric:
    """Each row holds its labels' values, and then the number."""
    family = GaugeMetricFamily(f"twin_{name}", meaning, labels=labels.split())
    for *values, number in rows:
        if number is not None:
            family.add_metric(values, float(number))
    return family


class TwinCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        now = read()
        shots = [(engine.workshop.slug, engine.snapshot) for engine in now.engines]
        zones = [(name, slug, zone) for name, shot in shots for slug, zone in shot["zones"].items()]
        cameras = [(name, slug, camera) for name, shot in shots for slug, camera in shot["cameras"].items()]
        running = [(engine.workshop.slug, engine.running) for engine in now.engines]
        yield _gauge("engine_running", "1 while the engine publishes snapshots.", "workshop", running)
        alarms = [(name, len(shot["alarms"])) for name, shot in shots if "alarms" in shot]
        yield _gauge("alarms_open", "Alarms that are open.", "workshop", alarms)
        counts = [(name, slug, zone["count"]) for name, slug, zone in zones if zone["covered"]]
        yield _gauge("zone_people", "People in a zone that working cameras cover.", "workshop zone", counts)
        states = [(name, slug, zone["state"], 1) for name, slug, zone in zones]
        yield _gauge("zone_state", "1, under the zone's present state.", "workshop zone state", states)
        statuses = [(name, slug, camera["status"], 1) for name, slug, camera in cameras]
        yield _gauge("camera_status", "1, under the camera's present status.", "workshop camera status", statuses)
        rates = [(name, slug, camera["fps"]) for name, slug, camera in cameras]
        yield _gauge("camera_fps", "Frames analysed a second.", "workshop camera", rates)
        dropped = CounterMetricFamily("twin_camera_dropped", "Frames not analysed.", labels=["workshop", "camera"])
        for name, slug, camera in cameras:
            dropped.add_metric([name, slug], camera["dropped"])
        yield dropped
        yield _gauge("queue_jobs", "Jobs that are due or running.", "queue", [(q.name, q.jobs) for q in now.queues])
        yield _gauge("queue_worker", "1 while it has a worker.", "queue", [(q.name, q.has_worker) for q in now.queues])
        yield _gauge("outbox_waiting", "Messages not yet delivered.", "", [(now.messages_waiting,)])
        yield _gauge("disk_free_bytes", "Room on the disk of TWIN_HOME.", "", [(now.disk_free_bytes,)])
        made = now.last_backup.started.timestamp() if now.last_backup else None
        yield _gauge("backup_timestamp_seconds", "When the newest whole backup began.", "", [(made,)])
        yield _gauge("redis_up", "1 while Redis answers, where there is one.", "", [(now.redis_answers,)])
        if now.redis_answers is not False:
            yield from _processes(now)


def _processes(now: Readings) -> Iterator[Metric]:
    yield _gauge("processes", "Processes that serve pages, run the engines, or stand by.", "role", now.roles.items())
    memory = [(each.name, each.memory_bytes) for each in now.processes]
    yield _gauge("process_memory_bytes", "Resident memory of a web or engine process.", "process", memory)
    cpu = CounterMetricFamily("twin_process_cpu_seconds", "Its processor time.", labels=["process"])
    for each in now.processes:
        cpu.add_metric([each.name], each.cpu_s)
    yield cpu
    viewers = [(each.name, each.viewers) for each in now.processes if each.web]
    yield _gauge("process_viewers", "Open sockets of a web process.", "process", viewers)
    edges = [(str(edge.token.pk), edge.name, edge.cameras) for edge in now.edges]
    yield _gauge("edge_cameras", "Cameras of an edge that is in touch.", "token edge", edges)
    yield _gauge("cameras_without_edge", "Cameras that no edge asks for.", "", [(len(now.without_edge),)])


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(TwinCollector())
    if not store.shared:  # in a plant they would be those of whichever process answered
        ProcessCollector(registry=registry)
    return generate_latest(registry)
