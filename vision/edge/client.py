"""The edge's side of the server's API."""

import json
import time
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar
from urllib.parse import quote

import cv2
import httpx
import numpy as np
from pydantic import TypeAdapter, ValidationError

from vision.arrays import Image
from vision.edge.jobs import Orders
from vision.edge.people import Report
from vision.errors import InputError, Refused
from vision.video.addresses import redact
from vision.video.frames import Frame

Answer = TypeVar("Answer")

TIMEOUT_S = 5.0
MODEL_TIMEOUT_S = 60.0
PICTURE_SIDE_PX = 1280
MAX_PICTURE_BOXES = 400  # the likeliest; Daphne takes 16 kB of headers


@dataclass(frozen=True)
class Assignment:
    """A camera to watch. When any of this changes, the watch starts afresh."""

    workshop: str
    slug: str
    source: str = field(repr=False)
    fps: float
    reference: str | None
    counts_people: bool = True

    def __str__(self) -> str:
        return f"{self.workshop}/{self.slug}"


ASSIGNMENTS, ORDERS = TypeAdapter(list[Assignment]), TypeAdapter(Orders)


class Rejected(InputError):
    """The server answered, with an error."""

    @property
    def status(self) -> int:
        return int(str(self.fields["status"]))


class Client:
    def __init__(self, server: str, token: str, name: str = "") -> None:
        """Edges that share a token are told apart by ``name``."""
        self.server = redact(server)
        if not (token.isascii() and token.isprintable()):
            raise InputError("The token holds characters that no token has. Copy it again.")
        try:
            url = httpx.URL(f"{server.rstrip('/')}/api/v1/")
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in {"http", "https"} or not url.host:
            raise InputError("%(server)s: a server's address starts with http:// or https://.", server=self.server)
        # Pictures stay on site: a proxy set for the machine's downloads is not used.
        transport = httpx.HTTPTransport()
        headers = {"Authorization": f"Bearer {token.strip()}"} | ({"X-Edge": quote(name)} if name else {})
        self._http = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT_S, transport=transport)

    def assignments(self) -> list[Assignment]:
        return self._read("edge/cameras/", ASSIGNMENTS)

    def orders(self) -> Orders:
        return self._read("edge/orders/", ORDERS)

    def model(self, checksum: str) -> BytesIO:
        return BytesIO(self.call("GET", f"edge/models/{checksum}/", timeout=MODEL_TIMEOUT_S).content)

    def _read(self, path: str, shape: TypeAdapter[Answer]) -> Answer:
        try:
            return shape.validate_json(self.call("GET", path).content)
        except ValidationError:
            raise InputError("%(server)s does not answer as a Workshop Twin server.", server=self.server) from None

    def reference(self, camera: Assignment) -> Image | None:
        response = self.call("GET", f"workshops/{camera.workshop}/cameras/{camera.slug}/reference/")
        return cv2.imdecode(np.frombuffer(response.content, np.uint8), cv2.IMREAD_COLOR)

    def send(self, workshop: str, reports: list[Report]) -> set[str]:
        """Returns the cameras whose pictures someone is looking at."""
        headers = {"Content-Type": "application/json"}
        response = self.call("POST", f"workshops/{workshop}/observations/", json.dumps(reports).encode(), headers)
        return set(response.json()["pictures_wanted"])

    def send_picture(self, camera: Assignment, frame: Frame, report: Report) -> None:
        scale = min(1.0, PICTURE_SIDE_PX / max(frame.size_wh))
        image = frame.render((round(frame.size_wh[0] * scale), round(frame.size_wh[1] * scale)))
        boxes = [[*(round(side * scale) for side in box[:4]), round(box[4], 2)] for box in report["boxes"]]
        headers = {
            "Content-Type": "image/jpeg",
            "X-Time": f"{frame.time:.3f}",
            "X-Status": report["status"],
        }
        if camera.counts_people:  # with no such header, the server knows that no one looked
            headers["X-Boxes"] = json.dumps(boxes[:MAX_PICTURE_BOXES], separators=(",", ":"))
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])
        self.call("PUT", f"workshops/{camera.workshop}/cameras/{camera.slug}/picture/", jpeg.tobytes(), headers)

    def call(
        self, method: str, path: str, body: bytes = b"", headers: dict[str, str] | None = None, **options: Any
    ) -> httpx.Response:
        headers = {"X-Sent-At": f"{time.time():.3f}", **(headers or {})}
        try:
            response = self._http.request(method, path, content=body or None, headers=headers, **options)
        except httpx.HTTPError as error:
            raise InputError("%(server)s cannot be reached (%(cause)s).", server=self.server, cause=error) from None
        if response.status_code in {401, 403}:
            raise Refused("%(server)s refused the token. It needs a current edge token.", server=self.server)
        if not response.is_success:
            raise Rejected(
                "%(server)s answered %(status)s to %(path)s.",
                server=self.server,
                status=response.status_code,
                path=path,
            )
        return response
