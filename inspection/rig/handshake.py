"""The holding registers through which the twin and a rig's PLC speak, counted from the rig's first."""

from dataclasses import replace
from enum import IntEnum

from twin.equipment.modbus.registers import Place

MICRONS = 1000  # in a millimetre
WATCHDOG_S = 1.0  # each side gives the other up when its heartbeat has not changed for this long


class Command(IntEnum):
    STOP = 0  # and forget any move or program
    HOME = 1
    MOVE = 2
    RUN = 3  # the program, from its start
    CONTINUE = 4  # from one of its stops


# One request writes all of these, so the PLC never sees a new sequence number beside an old target.
TO_PLC = {
    "heartbeat": Place("holding", 0, "uint16"),
    "enable": Place("holding", 1, "uint16"),
    "target_x": Place("holding", 2, "int32"),
    "target_y": Place("holding", 4, "int32"),
    "feed": Place("holding", 6, "uint16"),
    "command": Place("holding", 7, "uint16"),
    "sequence": Place("holding", 8, "uint16"),
}
FROM_PLC = {
    "alive": Place("holding", 10, "uint16"),
    "homed": Place("holding", 11, "uint16"),
    "x": Place("holding", 12, "int32"),
    "y": Place("holding", 14, "int32"),
    "moving": Place("holding", 16, "uint16"),
    "fault": Place("holding", 17, "uint16"),
    "stop": Place("holding", 18, "uint16"),
    "taken": Place("holding", 19, "uint16"),
    "done": Place("holding", 20, "uint16"),
}
REGISTERS = max(place.end for place in FROM_PLC.values())


def moved(places: dict[str, Place], first_register: int) -> dict[str, Place]:
    return {name: replace(place, address=place.address + first_register) for name, place in places.items()}
