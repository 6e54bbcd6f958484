"""One connection to a PLC. Every failure is an InputError that names the cause."""

import socket
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from pydantic import BaseModel
from pymodbus.client import ModbusTcpClient
from pymodbus.exceptions import ModbusException
from pymodbus.pdu import ModbusPdu, PDUexception

from twin.equipment.modbus.registers import BIT_AREAS, Place, Value, WordOrder, runs
from twin.outbox.channels.transport import network_problem
from vision.errors import InputError, Refused

EXCEPTIONS = {
    1: InputError("it does not have this function"),
    2: InputError("it has no such address"),
    3: InputError("it does not take this value or quantity"),
    4: InputError("it failed while carrying out the request"),
    5: InputError("it needs more time"),
    6: InputError("it is busy"),
    8: InputError("its memory has a parity error"),
    10: InputError("the gateway has no path to this unit"),
    11: InputError("the unit behind the gateway did not answer"),
}


class Connection(BaseModel, frozen=True):
    host: str
    port: int = 502
    unit: int = 1
    word_order: WordOrder = "big"
    timeout_s: float = 1.0


class Device:
    """It connects when needed. Nothing is retried, since by then there is something newer to say."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._client = ModbusTcpClient(connection.host, port=connection.port, timeout=connection.timeout_s, retries=0)

    def read(self, places: Iterable[Place]) -> dict[Place, Value]:
        client, values = self._client, {}
        readers = {
            "coil": client.read_coils,
            "discrete": client.read_discrete_inputs,
            "holding": client.read_holding_registers,
            "input": client.read_input_registers,
        }
        for run in runs(places):
            first, count = run[0], run[-1].end - run[0].address
            reply = self._ask(partial(readers[first.area], first.address, count=count), first)
            words = [int(bit) for bit in reply.bits] if first.area in BIT_AREAS else reply.registers
            if len(words) < count:
                raise InputError("%(host)s sent fewer values than were asked for.", host=self.connection.host)
            for place in run:
                own = words[place.address - first.address : place.end - first.address]
                values[place] = place.decode(own, self.connection.word_order)
        return values

    def write(self, values: Mapping[Place, Value]) -> None:
        """An address that the PLC refuses does not keep the others from being written."""
        refusals = []
        for run in runs(values):
            first = run[0]
            words = [word for place in run for word in place.encode(values[place], self.connection.word_order)]
            if first.area == "coil":
                request = partial(self._client.write_coils, first.address, [bool(word) for word in words])
            else:
                request = partial(self._client.write_registers, first.address, words)
            try:
                self._ask(request, first)
            except Refused as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def close(self) -> None:
        self._client.close()

    def _ask(self, request: Callable[..., ModbusPdu], place: Place) -> ModbusPdu:
        host = self.connection.host
        self._connect()
        started = time.monotonic()
        try:
            reply = request(device_id=self.connection.unit)
        except (ModbusException, OSError) as error:
            self.close()  # so that an answer that is still on its way is never taken for the next
            timed_out = time.monotonic() - started >= self.connection.timeout_s
            raise network_problem(TimeoutError() if timed_out else error, host) from None
        if isinstance(reply, PDUexception):
            raise Refused(
                "%(host)s refused the request that starts at %(reference)s with exception %(code)s: %(cause)s.",
                host=host,
                reference=place.reference,
                code=reply.exception_code,
                cause=EXCEPTIONS.get(reply.exception_code, InputError("the specification has no such code")),
            )
        return reply

    def _connect(self) -> None:
        if self._client.connect():
            return
        try:  # pymodbus keeps the cause to itself
            socket.create_connection((self.connection.host, self.connection.port), self.connection.timeout_s).close()
        except (OSError, UnicodeError) as error:
            raise network_problem(error, self.connection.host) from None
        raise network_problem(OSError(), self.connection.host)
