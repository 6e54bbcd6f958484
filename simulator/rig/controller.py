"""The simulated rig's PLC."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import connection

from inspection.rig.gcode import program
from inspection.rig.handshake import FROM_PLC, REGISTERS, TO_PLC
from inspection.rig.models import Rig
from simulator.plc import Plc
from simulator.rig.camera import carry_camera
from simulator.rig.machine import Machine
from twin.equipment.modbus.device import Connection

CYCLE_S = 0.04


class Controller(Plc):
    def __init__(self, machine: Machine) -> None:
        super().__init__()
        self.machine = machine

    async def run(self) -> None:
        carried = None
        while True:
            words = await self.read("holding", 0, REGISTERS)
            told = {name: int(at.decode(words[at.address : at.end], "big")) for name, at in TO_PLC.items()}
            said = await asyncio.to_thread(self.machine.cycle, told, time.monotonic())  # loading a program may block
            if self.machine.position != carried:
                carry_camera(carried := self.machine.position)
            words = [word for name, at in FROM_PLC.items() for word in at.encode(said[name], "big")]
            await self.write("holding", FROM_PLC["alive"].address, words)
            await asyncio.sleep(CYCLE_S)


@contextmanager
def simulate_rig(rig: Rig) -> Iterator[Connection]:
    with Controller(Machine(partial(_program_of, rig))) as plc:
        yield Connection(host=plc.host, port=plc.port, timeout_s=3)


def _program_of(rig: Rig) -> str:
    """As if the operator had loaded the download of the plan that is being run."""
    scan = rig.scans.first()
    connection.close()
    return program(scan.layout, rig.stop_code) if scan else ""
