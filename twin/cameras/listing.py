"""Cameras as pages and the API show them: never with a password."""

from pathlib import PurePath
from typing import Literal

from pydantic import BaseModel

from twin.cameras.addresses import Address
from twin.cameras.assessment import GOOD_ERROR_M
from twin.cameras.edges import edge_of
from twin.layout.models import CameraLink, Workshop
from twin.plan.cameras import Camera, PointsCalibration, solve_points
from vision.video.addresses import scheme_of


class ShownSource(BaseModel):
    kind: Literal["network", "usb", "video", "external", "simulated"]
    url: str = ""
    user: str = ""
    has_password: bool = False
    usb: int | None = None
    file: str = ""


class ListedCamera(BaseModel):
    slug: str
    name: str
    fps: float
    image_size: tuple[int, int]
    recording: bool
    counts_people: bool
    source: ShownSource
    edge: int | None  # the id of its edge's token; None for the server's own
    edge_name: str
    calibrated: bool
    estimated: bool  # from people's sizes, with nothing measured
    height_m: float | None
    error_cm: float | None  # known only of a calibration by points
    inaccurate: bool
    height_assumed: bool  # the points leave it open, and nobody gave it


def list_cameras(workshop: Workshop, *, addresses: bool) -> list[ListedCamera]:
    links = {link.slug: link for link in workshop.camera_links.select_related("token")}
    return [
        describe(camera, links[camera.slug], addresses=addresses)
        for camera in workshop.plan.cameras
        if camera.slug in links
    ]


def describe(camera: Camera, link: CameraLink, *, addresses: bool) -> ListedCamera:
    """``addresses`` is for those who may change the camera."""
    model, points = camera.model(), camera.calibration
    solved = solve_points(points, camera.image_size) if isinstance(points, PointsCalibration) else None
    edge = edge_of(link)
    return ListedCamera(
        slug=camera.slug,
        name=camera.name,
        fps=camera.fps,
        image_size=camera.image_size,
        recording=camera.recording,
        counts_people=camera.counts_people,
        source=_shown(link.source, addresses),
        edge=edge.pk if edge else None,
        edge_name=edge.name if edge else "",
        calibrated=model is not None,
        estimated=camera.estimated,
        height_m=round(float(model.position[2]), 2) if model else None,
        error_cm=round(100 * solved.error_m, 1) if solved else None,
        inaccurate=solved is not None and solved.error_m > GOOD_ERROR_M,
        height_assumed=solved is not None and solved.height_is_open,
    )


def _shown(source: str, addresses: bool) -> ShownSource:
    match scheme_of(source):
        case "":
            return ShownSource(kind="video", file=PurePath(source).name) if source else ShownSource(kind="external")
        case "simulator":
            return ShownSource(kind="simulated")
        case "usb":
            number = source.partition(":")[2]  # a workshop file may hold anything
            return ShownSource(kind="usb", usb=int(number[:9]) if number.isdecimal() else None)
    if not addresses:
        return ShownSource(kind="network")
    address = Address.parse(source)
    return ShownSource(kind="network", url=address.shown_url, user=address.user, has_password=bool(address.password))
