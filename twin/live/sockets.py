"""The socket that pushes a workshop's snapshots.

It is a plain ASGI application, because a Channels consumer subscribes for itself and visits the database's thread
for every acknowledgement.
"""

from collections.abc import Awaitable, Callable
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

from asgiref.sync import sync_to_async
from autobahn.exception import Disconnected
from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest

from twin.accounts.admissions import Admission
from twin.accounts.callers import identify, may
from twin.accounts.models import Token, User
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.live.hub import hub
from twin.live.sharing import store
from twin.live.snapshots import fresh
from twin.live.viewers import REFUSED, Send, Viewer

Receive = Callable[[], Awaitable[dict[str, Any]]]


async def snapshot_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    workshop = scope["url_route"]["kwargs"]["workshop"]
    request = ASGIRequest({**scope, "method": "GET"}, BytesIO())
    if not _from_our_page_or_a_program(request):
        await refuse_socket(scope, receive, send)
        return
    await receive()
    admission = await database_sync_to_async(_admit)(request, workshop)
    if admission is None:
        if "Origin" in request.headers:  # a browser hides why a handshake failed, but shows a closing code
            await send({"type": "websocket.accept"})
        await send({"type": "websocket.close", "code": REFUSED})
        return
    await send({"type": "websocket.accept"})
    viewer = Viewer(workshop, admission, send)
    try:
        newest = await sync_to_async(fresh)(workshop) if store.shared else fresh(workshop)
        hub.join(viewer)
        if newest:
            await viewer.offer(newest.text)
        while (await receive())["type"] == "websocket.receive":
            await viewer.acknowledge()
    except Disconnected:
        pass
    finally:
        hub.leave(viewer)


async def refuse_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close", "code": REFUSED})


def _from_our_page_or_a_program(request: HttpRequest) -> bool:
    """A browser sends our cookies whichever site opens the socket, but always names that site."""
    origin = request.headers.get("Origin")
    try:
        ours = {request.get_host().lower(), urlsplit(settings.TWIN_URL).netloc.lower()} - {""}
        return origin is None or urlsplit(origin).netloc.lower() in ours
    except (DisallowedHost, ValueError):
        return False


def _admit(request: HttpRequest, workshop: str) -> Admission | None:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    caller = identify(request)
    if not (isinstance(caller, Token | User) and may(caller, Role.VIEWER, workshop=workshop)):
        return None
    exists = Workshop.objects.filter(slug=workshop).exists()
    return Admission.of(caller, request.session.session_key) if exists else None
