"""A PLC's memory, served over Modbus TCP on this machine alone."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

HOST = "127.0.0.1"
SIZE = 512  # of each of its four areas
FUNCTIONS = {"coil": 1, "discrete": 2, "holding": 3, "input": 4}

T = TypeVar("T")


class Plc:
    """It starts with all its memory zero, on a free port the first time and on the same one after that."""

    def __init__(self, unit: int = 1) -> None:
        self.host, self.port, self.unit = HOST, 0, unit

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def start(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="simulated PLC", daemon=True)
        self._thread.start()
        self._wait(self._listen())

    def stop(self) -> None:
        if self._thread.is_alive():
            self._wait(self._shut_down())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def get(self, area: str, address: int, count: int = 1) -> list[int]:
        return self._wait(self.read(area, address, count))

    def set(self, area: str, address: int, *values: int) -> None:
        self._wait(self.write(area, address, list(values)))

    async def read(self, area: str, address: int, count: int) -> list[int]:
        return [int(value) for value in await self._server.async_getValues(self.unit, FUNCTIONS[area], address, count)]

    async def write(self, area: str, address: int, values: list[int]) -> None:
        await self._server.async_setValues(self.unit, FUNCTIONS[area], address, values)

    async def run(self) -> None:
        """Its program, which shares the server's thread and so never sees half of a request."""

    async def _listen(self) -> None:
        bits = [[SimData(0, count=SIZE, values=False, datatype=DataType.BITS)] for _ in range(2)]
        words = [[SimData(0, count=SIZE, datatype=DataType.REGISTERS)] for _ in range(2)]
        device = SimDevice(self.unit, (bits[0], bits[1], words[0], words[1]))
        self._server = ModbusTcpServer(device, address=(self.host, self.port))
        await self._server.serve_forever(background=True)
        assert isinstance(self._server.transport, asyncio.Server)
        self.port = self._server.transport.sockets[0].getsockname()[1]
        self._program = asyncio.create_task(self.run())

    async def _shut_down(self) -> None:
        self._program.cancel()
        await self._server.shutdown()
        await asyncio.sleep(0.01)  # in which the connections close

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
