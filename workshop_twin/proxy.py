"""What the twin takes on trust from a proxy in front of it."""

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The last one forwarded is the proxy's own word; any before it are the client's."""
    return request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR")
