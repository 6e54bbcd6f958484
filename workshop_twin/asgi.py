"""The ASGI application. Run it with ``serve``, which starts the engine beside it."""

import os
from typing import Any

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

from workshop_twin.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workshop_twin.settings")
django.setup(set_prefix=False)
pages = Handler()

from twin.live.sockets import refuse_socket, snapshot_socket  # noqa: E402  (it needs the apps to be loaded)

sockets: list[Any] = [
    path("ws/workshops/<slug:workshop>/", snapshot_socket),  # type: ignore[arg-type]
    re_path("", refuse_socket),  # type: ignore[arg-type]
]
application = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(sockets)})
