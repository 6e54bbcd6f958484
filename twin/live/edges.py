"""The edges that are in touch. Those with one token share its cameras, and stand in for one another."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from rest_framework.request import Request

from twin.accounts.models import Token
from twin.layout.edges import cameras_of
from twin.layout.models import CameraLink
from twin.live.sharing import Newest, store
from twin.live.stores.store import Unavailable
from vision.edge.jobs import Job

SILENT_AFTER_S = 7.0  # an edge asks for its cameras every two seconds
LONGEST_NAME = 100


@dataclass(frozen=True)
class EdgeInTouch:
    token: int
    built_in: bool
    name: str  # as it calls itself; empty for one that does not, which then gets all of its token's cameras
    cameras: int


_edges = Newest("edge", EdgeInTouch)


def edges_in_touch() -> list[EdgeInTouch]:
    return sorted(_edges.all(), key=lambda edge: (edge.token, edge.name))


def lacking_an_edge(links: Iterable[CameraLink]) -> list[CameraLink]:
    """Those with a source that no edge asks for. None is known to while Redis is away."""
    edges = edges_in_touch()
    tokens = {edge.token for edge in edges}
    own = not store.shared or any(edge.built_in for edge in edges)  # `serve` keeps its own running

    def has_edge(link: CameraLink) -> bool:
        return link.token_id in tokens if link.token and link.token.is_active else own

    return [] if store.away else [link for link in links if link.source and not has_edge(link)]


class Share:
    """The part of a token's work that falls to the edge that sent a request."""

    def __init__(self, token: Token, request: Request) -> None:
        name = unquote(request.headers.get("X-Edge", ""))[:LONGEST_NAME]
        self._token, self._name = token, name
        self._edges = {name, *(edge.name for edge in _edges.all(f"{token.pk}/") if name and edge.name)}
        links = {str(link): link for link in cameras_of(token)}
        dealt = deal([camera for camera, link in links.items() if link.source], self._edges)
        self.links: list[CameraLink] = [link for camera, link in links.items() if dealt.get(camera, name) == name]

    def has(self, job: Job) -> bool:
        """For a job with no camera."""
        return deal([str(job)], self._edges)[str(job)] == self._name

    def note(self) -> None:
        watched = sum(bool(link.source) for link in self.links)
        edge = EdgeInTouch(self._token.pk, self._token.built_in, self._name, watched)
        with suppress(Unavailable):
            _edges.put(f"{edge.token}/{edge.name}", edge, SILENT_AFTER_S)


def deal(cameras: Collection[str], edges: Collection[str]) -> dict[str, str]:
    """Each camera's edge, alike in every process. Rendezvous hashing moves few when one comes or goes."""
    most, dealt = math.ceil(len(cameras) / len(edges)), {}
    load: Counter[str] = Counter()
    for camera in sorted(cameras):
        free = (edge for edge in edges if load[edge] < most)
        dealt[camera] = max(free, key=lambda edge: hashlib.sha256(f"{edge} {camera}".encode()).digest())
        load[dealt[camera]] += 1
    return dealt
