"""Django behind Daphne, on threads that last.

Django's own ASGI handler starts a thread and opens a database connection for each request, and changes thread for most
middleware, which together cost more than the view. Here a request is answered whole by one thread of its lane, so no
number of slow reports can keep the cameras' observations waiting.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from typing import IO, Any

from asgiref.sync import async_to_sync, sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from twin import pacing
from twin.live.connections import use_pool

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]


@dataclass(frozen=True)
class Lane:
    name: str
    paths: str
    threads: int  # each may hold a database connection
    turn: Callable[[], AbstractContextManager[None]] = nullcontext


LANES = (
    Lane("health", r"^/healthz$", 1),
    Lane("edges", r"^/api/v1/(edge/(cameras|orders)|workshops/[^/]+/(observations|cameras/[^/]+/picture))/$", 3),
    Lane("inspections", r"^/api/v1/workshops/[^/]+/inspections/$", 4, pacing.inspections.turn),
    Lane("reports", r"/history/(report|heat|paths|what-if)\b|/export/$|\.csv$", 4, pacing.reports.turn),
    Lane("sign-in", r"^/login/$", 1),  # passwords are checked one at a time, and guesses must not hold up the pages
    Lane("pages", "", 11),
)


def lane_of(path: str) -> Lane:
    return next(lane for lane in LANES if re.search(lane.paths, path))


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._pools = {lane: ThreadPoolExecutor(lane.threads, lane.name, initializer=use_pool) for lane in LANES}

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        lane = lane_of(scope["path"])
        answer = sync_to_async(self._answer, thread_sensitive=False, executor=self._pools[lane])
        if (unsent := await answer(lane, scope, body, receive, send)) is not None:
            await self.send_response(unsent, send)

    def _answer(self, lane: Lane, scope: Any, body: IO[bytes], receive: Receive, send: Send) -> HttpResponseBase | None:
        """A stream is sent from here, since it may read from this thread's database connection as it goes."""
        set_script_prefix(get_script_prefix(scope))
        with lane.turn():
            signals.request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
        assert response is not None
        with closing(body), closing(response):  # here, as this thread goes on when its client has left
            if not isinstance(response, StreamingHttpResponse):
                return response
            if isinstance(response, FileResponse):
                response.block_size = self.chunk_size
            elif not response.is_async:
                response.streaming_content = _in_turns(iter(response), lane)
            async_to_sync(self._stream)(response, receive, send)
        return None

    async def _stream(self, response: HttpResponseBase, receive: Receive, send: Send) -> None:
        """To its end, or until the client leaves."""
        sending, leaving = asyncio.ensure_future(self.send_response(response, send)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((sending, leaving), return_when=asyncio.FIRST_COMPLETED)
        finally:
            sending.cancel()
            leaving.cancel()
            await asyncio.wait((sending, leaving))
        if not sending.cancelled():
            sending.result()


def _in_turns(chunks: Iterator[bytes], lane: Lane) -> Iterator[bytes]:
    while True:
        with lane.turn():
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
