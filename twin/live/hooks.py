"""Where later apps join the running engine. They register in ``AppConfig.ready``."""

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, TypeAlias

from twin.accounts.models import Token
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.plan.limits import Limits
from twin.plan.workshop import Plan
from vision.edge.jobs import Job


class Listener(Protocol):
    def tick(self, plan: Plan, tick: Tick) -> None:
        """Runs in the engine's thread before the snapshot is published. It may add to it, and must be quick."""


ListenerFactory: TypeAlias = Callable[[Workshop], Listener]
LimitsSource: TypeAlias = Callable[[Workshop, Plan, float], Mapping[str, Limits] | None]
Service: TypeAlias = Callable[[threading.Event], None]
JobProvider: TypeAlias = Callable[[Token], Iterable[Job]]

job_providers: list[JobProvider] = []
people_models: Callable[[], Mapping[str, str]] = dict
listener_factories: list[ListenerFactory] = []
services: list[Service] = []
limits_source: LimitsSource | None = None


def on_tick(factory: ListenerFactory) -> None:
    """Give each workshop's engine a listener. They run in the order of INSTALLED_APPS.

    A listener that has a ``close()`` method has it called when the engine stops, and one that has
    ``prepare(engine, now)`` has that called before each step.
    """
    listener_factories.append(factory)


def set_limits_source(source: LimitsSource) -> None:
    """Say which limits are in force in each zone at a time, in place of the zones' own."""
    global limits_source
    limits_source = source


def on_start(service: Service) -> None:
    """Run a function in a thread beside the engines until the event is set. If it raises, it is started again.

    Like listeners, it runs only in the process that has the lease, which may answer no requests: see ``sharing``.
    """
    services.append(service)


def on_edge_jobs(provider: JobProvider) -> None:
    """Offer jobs to each edge, which asks every two seconds. One with a camera reaches that camera's edge alone."""
    job_providers.append(provider)


def set_people_models(source: Callable[[], Mapping[str, str]]) -> None:
    """Say which model counts people in each workshop: its checksum, by the workshop's slug."""
    global people_models
    people_models = source
