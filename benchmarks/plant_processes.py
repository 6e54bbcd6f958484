"""The parts of a plant on loopback: processes that can be killed and started again, and relays that can be cut."""

import socket
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from signal import SIGCONT, SIGKILL, SIGSTOP, SIGTERM, Signals

import psutil

STOP_WITHIN_S = 30


class Process:
    def __init__(
        self,
        arguments: Sequence[object],
        environment: Mapping[str, str],
        log: Path,
        *,
        port: int = 0,
        user: str | None = None,
        stop_signal: Signals = SIGTERM,
    ) -> None:
        self.arguments, self.environment = list(map(str, arguments)), dict(environment)
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self._log, self._user, self._stop_signal = log, user, stop_signal
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> None:
        if not self.running:
            with self._log.open("ab") as log:
                self._process = subprocess.Popen(
                    self.arguments,
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    user=self._user,
                    cwd="/" if self._user else None,
                )

    def stop(self) -> None:
        """Ask it to end, and kill it if it will not."""
        if self._process and self.running:
            self.resume()
            self._process.send_signal(self._stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_WITHIN_S)
            self.kill()

    def kill(self) -> None:
        """``kill -9``, of its children too."""
        self._signal_all(SIGKILL)
        if self._process:
            self._process.wait()

    def pause(self) -> None:
        self._signal_all(SIGSTOP)

    def resume(self) -> None:
        self._signal_all(SIGCONT)

    def output(self) -> str:
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def _signal_all(self, number: Signals) -> None:
        if self.running:
            first = psutil.Process(self.pid)
            for process in (first, *first.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)


class Relay:
    """Passes each connection to the first of some loopback ports that takes it, as a proxy would."""

    def __init__(self, port: int, targets: Sequence[int]) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self._targets = targets
        self._listener = socket.create_server(("127.0.0.1", port))
        self._open: set[socket.socket] = set()
        self._is_cut = False
        self._flowing = threading.Event()
        self._flowing.set()
        _in_thread(self._accept)

    def cut(self) -> None:
        self._is_cut = True
        _hang_up(*self._open.copy())

    def stall(self) -> None:
        """As a pulled cable does: it refuses nothing, and delivers late."""
        self._flowing.clear()

    def mend(self) -> None:
        self._is_cut = False
        self._flowing.set()

    def close(self) -> None:
        self.cut()
        self._flowing.set()
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                _in_thread(self._connect, self._listener.accept()[0])

    def _connect(self, near: socket.socket) -> None:
        with near:
            self._flowing.wait()
            for port in () if self._is_cut else self._targets:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as far:
                    self._open.add(near)
                    back = _in_thread(self._pump, far, near)
                    self._pump(near, far)
                    back.join()
                    self._open.discard(near)
                    return

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(2**16)) and self._flowing.wait():
                sink.sendall(data)
        self._flowing.wait()
        _hang_up(source, sink)


def _hang_up(*sockets: socket.socket) -> None:
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def _in_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
