"""Keeps a driver for each rig, and raises the alarm for one that cannot be reached."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TypeAlias

from django.urls import reverse

from inspection.rig.driver import Driver
from inspection.rig.models import Rig
from twin.equipment.faults import Faults, Watched
from twin.equipment.modbus.device import Connection
from twin.live.failures import contained

ROUND_S = 0.5

Simulator: TypeAlias = Callable[[Rig], AbstractContextManager[Connection]]

simulator: Simulator | None = None


def set_simulator(run: Simulator) -> None:
    """Say how the PLC of a simulated rig is started."""
    global simulator
    simulator = run


class Crew:
    """A rig's driver, and its PLC if that is simulated."""

    def __init__(self, rig: Rig) -> None:
        self._stack = ExitStack()
        if rig.simulated and simulator:
            address = self._stack.enter_context(simulator(rig))
        else:
            address = Connection.model_validate(rig.connection)
        self.driver = Driver(rig, address)
        self.driver.start()

    def close(self) -> None:
        self.driver.dismissed.set()
        self.driver.join()
        self._stack.close()


def keep_rigs(stop: threading.Event) -> None:
    crews: dict[int, Crew] = {}
    faults = Faults("rig-")
    try:
        while not stop.is_set():
            with contained("Keeping the rigs"):
                _staff(crews)
                faults.follow([_watched(crew.driver) for crew in crews.values()])
            stop.wait(ROUND_S)
    finally:
        for crew in crews.values():
            crew.driver.dismissed.set()
        for crew in crews.values():
            crew.close()


def _staff(crews: dict[int, Crew]) -> None:
    wanted = {rig.pk: rig for rig in Rig.objects.select_related("workshop") if simulator or not rig.simulated}
    for pk, crew in list(crews.items()):
        if pk not in wanted or wanted[pk].changed != crew.driver.rig.changed:
            crews.pop(pk).close()
        else:
            crew.driver.rig.workshop = wanted[pk].workshop  # whose plan may have changed
    for pk in wanted.keys() - crews.keys():
        crews[pk] = Crew(wanted[pk])


def _watched(driver: Driver) -> Watched:
    rig = driver.rig
    return Watched(driver.axes, rig.workshop, rig.pk, rig.name, reverse("rig", args=[rig.workshop.slug, rig.pk]))
