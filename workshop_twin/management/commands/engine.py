import asyncio
import logging
import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from inspection.rig.keeper import set_simulator
from simulator.rig.controller import simulate_rig
from twin.live.duty import Duty
from twin.live.hub import hub
from twin.live.presence import present
from vision.errors import InputError
from workshop_twin.command import DatabaseCommand, settle_in
from workshop_twin.engine_health import answer_checks
from workshop_twin.ports import free_address

logger = logging.getLogger(__name__)

STUCK_CHECKS = 3  # in a row, as one that was only paused looks stuck as it wakes


class Command(DatabaseCommand):
    help = "Run a plant's engines, alarms, notifications and PLC links, or stand by while another `engine` does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, metavar="P", help="answer /healthz and /readyz here")
        parser.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 lets other machines ask")

    def prepare(self) -> None:
        if not settings.REDIS_URL:
            raise InputError("An engine of its own needs REDIS_URL. On one machine, `serve` runs everything.")
        super().prepare()

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        if not settings.TWIN_URL:
            logger.warning("TWIN_URL is not set, so the links in notifications will lead nowhere")
        connection.close()
        reverse("home")  # loads the addresses now, and not in the middle of a takeover
        set_simulator(simulate_rig)
        duty = Duty(hub.publish)
        if port is not None:
            answer_checks(*free_address(host, port), duty)
        settle_in()
        with present(duty, web=False):
            stuck = asyncio.run(_run(duty))
        if stuck:
            raise CommandError("The engine is stuck.")


async def _run(duty: Duty) -> bool:
    """Until a signal, or until the engine is stuck: ending then frees the lease. Says which."""
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    forwarding = asyncio.create_task(hub.forward())
    duty.start()
    stuck_for = 0
    while not stopping.is_set() and stuck_for < STUCK_CHECKS:
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), 1)
        stuck_for = stuck_for + 1 if duty.stuck else 0
    await asyncio.to_thread(duty.stop)
    forwarding.cancel()
    return stuck_for >= STUCK_CHECKS
