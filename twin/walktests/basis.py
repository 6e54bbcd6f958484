"""The set-up that a walk test vouches for, and how a later set-up differs from it."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from vision.video.sources import redact

SHARE_SLACK = 0.02  # a bench nudged on the plan should not call for another test


class CameraBasis(TypedDict):
    name: str
    calibration: str
    source: str


class Basis(TypedDict):
    polygon: str
    cameras: dict[str, CameraBasis]
    share: float  # of the zone that they see


class Lapse(NamedTuple):
    cause: str
    subject: str = ""


class Setup:
    """A plan with its cameras' sources."""

    def __init__(self, plan: Plan, sources: Mapping[str, str]) -> None:
        self.plan, self.sources = plan, sources
        self.zones = {zone.slug: zone for zone in plan.zones}
        self.coverage = Coverage(plan)
        self._bases: dict[str, Basis] = {}

    def basis(self, zone: str) -> Basis:
        if zone not in self._bases:
            watchers = self.coverage.watchers(zone)
            self._bases[zone] = {
                "polygon": _digest(self.zones[zone].polygon),
                "share": self.coverage.zone_share(zone, watchers),
                "cameras": {
                    camera.slug: {
                        "name": camera.name,
                        "calibration": calibration_digest(camera),
                        "source": _digest(redact(self.sources.get(camera.slug, ""))),  # a new password is no change
                    }
                    for camera in self.plan.cameras
                    if camera.slug in watchers
                },
            }
        return self._bases[zone]

    def change_since(self, zone: str, then: Basis) -> Lapse | None:
        now = self.basis(zone)
        if now["polygon"] != then["polygon"]:
            return Lapse("zone")
        for slug, camera in then["cameras"].items():
            if slug not in now["cameras"]:
                return Lapse("gone", camera["name"])
            if now["cameras"][slug]["calibration"] != camera["calibration"]:
                return Lapse("recalibrated", camera["name"])
            if now["cameras"][slug]["source"] != camera["source"]:
                return Lapse("source", camera["name"])
        for slug, camera in now["cameras"].items():
            if slug not in then["cameras"]:
                return Lapse("added", camera["name"])
        return Lapse("obstructed") if now["share"] < then["share"] - SHARE_SLACK else None


def sources_of(workshop: Workshop) -> dict[str, str]:
    return dict(workshop.camera_links.values_list("slug", "source"))


def current_setup(workshop: Workshop) -> Setup:
    return Setup(workshop.plan, sources_of(workshop))


def calibration_digest(camera: Camera) -> str:
    return _digest(camera.model_dump(include={"calibration"}, exclude_defaults=True))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
