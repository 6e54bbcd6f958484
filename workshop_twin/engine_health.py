"""The health checks of an engine's process, which has no pages."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from twin.live.duty import Duty
from twin.live.presence import role_of
from twin.live.sharing import store


def answer_checks(address: str, port: int, duty: Duty) -> None:
    """From now on. A standby is healthy and ready too."""

    class Checks(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            faults = {"/healthz": _unhealthy(duty), "/readyz": _unhealthy(duty) or _unready(duty)}
            if self.path not in faults:
                self.send_error(404)
                return
            body = json.dumps({"status": faults[self.path] or "ok", "role": role_of(duty)}).encode()
            self.send_response(503 if faults[self.path] else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in address else socket.AF_INET

        def handle_error(self, request: Any, client_address: Any) -> None:
            """A check that has hung up is no news."""

    threading.Thread(target=Server((address, port), Checks).serve_forever, name="checks", daemon=True).start()


def _unhealthy(duty: Duty) -> str:
    return "the engine is stuck" if duty.stuck else ""


def _unready(duty: Duty) -> str:
    if not duty.reaches_database:
        return "the database does not answer"
    return "Redis does not answer" if store.away else ""
