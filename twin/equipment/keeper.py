"""Keeps a thread for each link, runs their errands, and writes down how they are doing."""

import logging
import queue
import threading
import time
from contextlib import suppress
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from twin.equipment.broker import BrokerLink
from twin.equipment.faults import Faults, Watched
from twin.equipment.inputs import SENDER_PREFIX, sender_of
from twin.equipment.link import Errands, Link, running
from twin.equipment.models import LinkStatus, Trigger
from twin.equipment.plc import PlcLink
from twin.equipment.register_map import stored_rows
from twin.equipment.status import all_links
from twin.layout.models import Workshop
from twin.live.failures import contained
from twin.operations.models import Switch
from twin.operations.switching import withdraw
from twin.outbox.models import Kind, Receiver, stored_problem
from vision.errors import InputError

TEND_S = 0.05
ROUND_S = 1.0
TIDY_S = 600.0
MOST_ERRANDS = 2000
KEEP_TRIGGERS = timedelta(days=7)

logger = logging.getLogger(__name__)


def keep_links(stop: threading.Event) -> None:
    errands: Errands = queue.Queue(MOST_ERRANDS)
    faults = Faults("link-")
    next_round = next_tidy = 0.0
    try:
        while not stop.is_set():
            with contained("Keeping the equipment links"):
                if (now := time.monotonic()) >= next_round:
                    next_round = now + ROUND_S
                    _staff(errands)
                    for link in running.values():
                        _store_status(link)
                    faults.follow(_watched())
                if now >= next_tidy:
                    next_tidy = now + TIDY_S
                    Trigger.objects.filter(created__lt=timezone.now() - KEEP_TRIGGERS).delete()
                for link in running.values():
                    link.tend()
            _run_errand(errands, TEND_S if running else ROUND_S / 4)
    finally:
        for link in running.values():
            link.dismissed.set()
        deadline = time.monotonic() + 3
        while running:
            running.popitem()[1].join(max(0.0, deadline - time.monotonic()))


def _run_errand(errands: Errands, wait_s: float) -> None:
    with suppress(queue.Empty):
        errand = errands.get(timeout=wait_s)
        with contained("Taking an input from the line"):
            try:
                errand()
            except InputError as error:  # such as a zone that has been removed, which the link's page shows
                logger.debug("An input from the line was not taken: %s", error)


def _staff(errands: Errands) -> None:
    """An edited link starts again only once its old thread has cleared the old addresses."""
    wanted = {link.pk: link for link in all_links().filter(enabled=True).select_related("workshop")}
    for pk, link in list(running.items()):
        if pk not in wanted or wanted[pk].changed != link.receiver.changed:
            link.dismissed.set()
            link.join(TEND_S * 4)
        if not link.is_alive():
            del running[pk]
    for pk in wanted.keys() - running.keys():
        running[pk] = (PlcLink if wanted[pk].kind == Kind.MODBUS else BrokerLink)(wanted[pk], errands)
        running[pk].start()
    _forget_switches({sender_of(link): link for link in wanted.values()})


def _forget_switches(links: dict[str, Receiver]) -> None:
    """A link that was removed or switched off on purpose is not lost, and no longer speaks for its zones."""
    for said in Switch.objects.filter(sender__regex=rf"^{SENDER_PREFIX}[0-9]+$").select_related("workshop"):
        link = links.get(said.sender)
        speaks = link is not None and link.workshop_id in (None, said.workshop_id)
        if link and link.kind == Kind.MODBUS:
            speaks &= any(row.signal == "operation" and row.zone == said.zone for row in stored_rows(link.settings))
        if not speaks and (zone := said.workshop.plan.zone(said.zone)):
            withdraw(said.workshop, zone, said.sender, None)


def _store_status(link: Link) -> None:
    now, problem, connected = timezone.now(), stored_problem(link.problem), link.down_since is None
    current = Receiver.objects.filter(pk=link.receiver.pk, changed=link.receiver.changed)
    if link.dismissed.is_set():
        return
    status = {"seen": now, "connected": connected, "problem": problem, "values": link.values()}
    if not LinkStatus.objects.filter(link=link.receiver).update(**status):
        LinkStatus.objects.create(link=link.receiver, **status)
    if isinstance(link, PlcLink):
        current.update(problem=problem, **({"last_reached": now} if connected else {}))


def _watched() -> list[Watched]:
    workshops = list(Workshop.objects.all()) if running else []
    return [
        Watched(link, workshop, pk, link.receiver.name, reverse("link", args=[workshop.slug, pk]))
        for pk, link in running.items()
        for workshop in workshops
        if link.receiver.workshop_id in (None, workshop.pk)
    ]
