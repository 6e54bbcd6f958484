"""Where the server listens, and how it is reached."""

import errno
import ipaddress
import os
import socket

from vision.errors import InputError

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and the address that reaches each from this machine


def free_address(host: str = "127.0.0.1", port: int = 0) -> tuple[str, int]:
    """The numeric address and port, once it is known that they can be listened on. Port 0 finds a free one."""
    if not 0 <= port <= 65535:
        raise InputError("The port must be from 0 to 65535.")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0])  # IPv4, for a name that has both
        with socket.create_server(address, family=family) as listener:
            return str(address[0]), listener.getsockname()[1]
    except (socket.gaierror, UnicodeError) as error:
        raise InputError("“%(host)s” is not an address or a name of this machine.", host=host) from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                "Port %(port)s is in use. Stop the program that has it, or choose another with --port.", port=port
            ) from error
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError("Cannot listen on %(host)s:%(port)s: %(cause)s", host=host, port=port, cause=cause) from error


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def url_of(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
