"""What edges are told to do for workstations."""

from collections.abc import Callable, Iterator

from twin.accounts.models import Token
from twin.registry.models import Version
from twin.workstations.benches import is_workstation
from twin.workstations.models import Bench
from twin.workstations.taught import RECOGNISERS
from vision.edge.jobs import Job
from vision.edge.workstation_protocol import PURPOSE, Recording, Report, Settings

Recordings = Callable[[Bench, Report], Recording | None]

recordings: list[Recordings] = []


def on_report(source: Recordings) -> None:
    """For the app that teaches workstations: it sees each report, and may answer with a clip to record."""
    recordings.append(source)


def jobs_for(edge: Token) -> Iterator[Job]:
    live = Version.objects.filter(task__in=RECOGNISERS, live=True)
    models: dict[tuple[int, str], dict[str, str]] = {}
    for workshop, subject, task, checksum in live.values_list("workshop", "subject", "task", "checksum"):
        models.setdefault((workshop, subject), {})[task] = checksum
    for bench in Bench.objects.exclude(camera="").select_related("workshop").order_by("pk"):
        if is_workstation(bench.workshop, bench.slug):
            yield Job(
                purpose=PURPOSE,
                workshop=bench.workshop.slug,
                station=bench.slug,
                camera=bench.camera,
                models=models.get((bench.workshop_id, bench.slug), {}),
                settings=Settings(region=bench.region).model_dump(mode="json"),
            )
