"""What the cameras leave unseen, of the floor and of each zone."""

from collections.abc import Collection

import shapely
from pydantic import BaseModel

from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from twin.tracking.outlines import Ring, polygon_rings


class ZoneCoverage(BaseModel):
    slug: str
    name: str
    blind_share: float  # of its walkable area
    covered: bool  # well enough for its count to be trusted
    cameras: dict[str, float]  # the share that each one sees


class BlindSpots(BaseModel):
    covered_share: float
    floor_blind_share: float
    blind: list[list[Ring]]
    zones: list[ZoneCoverage]


def blind_spots(plan: Plan, without: Collection[str] = ()) -> BlindSpots:
    """With all calibrated cameras working, but for those named."""
    coverage = Coverage(plan)
    cameras = frozenset(camera.slug for camera in plan.cameras if camera.slug not in without)
    seen = shapely.union_all([coverage.outline(camera) for camera in cameras])
    zones: list[ZoneCoverage] = []
    for zone in plan.zones:
        watchers = coverage.watchers(zone.slug) & cameras
        share = coverage.zone_share(zone.slug, watchers)
        each = {camera: round(coverage.zone_share(zone.slug, frozenset([camera])), 4) for camera in sorted(watchers)}
        zones.append(
            ZoneCoverage(
                slug=zone.slug,
                name=zone.name,
                blind_share=round(1 - share, 4),
                covered=share >= plan.covered_share,
                cameras=each,
            )
        )
    return BlindSpots(
        covered_share=plan.covered_share,
        floor_blind_share=round(1 - coverage.floor_share(cameras), 4),
        blind=polygon_rings(shapely.Polygon(plan.floor).difference(seen)),
        zones=zones,
    )
