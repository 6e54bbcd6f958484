"""What the fault run does inside the twin: it fills the database, and keeps a background job going."""

import json
import os
import time
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from benchmarks.faults_scene import EDGES, edge_of, scene_plan
from inspection.quality.products import create_product
from inspection.quality.stations import set_up_station
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token
from twin.history.retention import set_retention
from twin.jobs.sending import Queue, send
from twin.layout.edges import assign_cameras
from twin.layout.installation import claim_media
from twin.layout.plans import create_workshop
from twin.outbox.models import Kind, Receiver
from workshop_twin.command import DatabaseCommand

JOB_S, JOB_PAUSE = 3.0, timedelta(seconds=3)


def set_up(outside: str, webhook: str, has_own_edge: bool) -> None:
    """Prints the tokens. Where the server has its own edge, that one runs the second station."""
    DatabaseCommand().prepare()
    claim_media()
    workshop = create_workshop(scene_plan(Path(outside, "script")), None)
    product = create_product(workshop, "Sheet", None)
    secrets = {"admin": create_token("client", Role.ADMIN, None)[1]}
    for edge in EDGES:
        token, secrets[edge] = create_token(edge, Role.EDGE, None)
        cameras = [f"bay-{zone.slug[1:]}" for zone in workshop.plan.zones if edge_of(zone.slug) == edge]
        cameras += [] if has_own_edge and edge == EDGES[1] else [edge]
        assign_cameras(token, workshop.camera_links.filter(slug__in=cameras), None)
        (folder := Path(outside, edge)).mkdir()
        set_up_station(workshop, edge, None, product=product, camera=edge, folder=str(folder))
    Receiver.objects.create(name="Ledger", kind=Kind.WEBHOOK, secrets={"url": webhook, "secret": "ledger"})
    set_retention({"min_free_gb": 0.1}, None)
    _send(str(Path(outside, "jobs")), 1)
    print(json.dumps(secrets))


def job(log: str, number: int) -> None:
    """Each sends the next, so one that is lost ends the chain."""
    with Path(log).open("a") as file:
        print(number, time.time(), os.getpid(), file=file)
    time.sleep(JOB_S)
    _send(log, number + 1)


def _send(log: str, number: int) -> None:
    send(f"{__name__}.job", Queue.TRAIN, {"log": log, "number": number}, at=timezone.now() + JOB_PAUSE)
