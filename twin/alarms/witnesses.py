"""Which cameras look at the place of an alarm."""

import numpy as np
import shapely

from twin.alarms.episodes import Episode
from twin.alarms.models import ZONE_KINDS, Kind
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.tracking.coverage import Coverage
from vision.arrays import Floats

WAIST_M = 0.9
GRID = 8
CIRCLE = shapely.get_coordinates(shapely.Point(0, 0).buffer(1))


def place_of(plan: Plan, episode: Episode) -> shapely.Polygon | None:
    if episode.kind in ZONE_KINDS:
        return next((shapely.Polygon(zone.polygon) for zone in plan.zones if zone.slug == episode.subject), None)
    if episode.kind == Kind.CROWD and episode.x is not None and episode.y is not None:
        for rule in plan.crowd_rules:
            if rule.slug == episode.subject:
                return shapely.Polygon(CIRCLE * rule.radius_m + (episode.x, episode.y))
    return None


def witnesses(plan: Plan, place: shapely.Polygon | None) -> list[Camera]:
    """The cameras with some of a place in their picture, those with most of it first. Walls are not considered."""
    if place is None:
        return []
    xy = _spots(place)
    xyz = np.column_stack([xy, np.full(len(xy), WAIST_M)])
    ranks = {
        camera.slug: (-seen, float(np.linalg.norm(model.position - xyz[0])))
        for camera in plan.cameras
        if (model := camera.model()) and (seen := int(model.in_view(xyz).sum()))
    }
    return sorted((camera for camera in plan.cameras if camera.slug in ranks), key=lambda camera: ranks[camera.slug])


def stand_in(plan: Plan, place: shapely.Polygon, working: list[str], failed: list[str]) -> bool:
    """Whether the working cameras see as much of a place as the failed ones did."""
    coverage, xy = Coverage(plan), _spots(place)
    lost = xy[np.any([coverage.sees(slug, xy) for slug in failed], axis=0)]
    for slug in working:
        lost = lost[~coverage.sees(slug, lost)] if len(lost) else lost
    return len(lost) <= (1 - plan.covered_share) * len(xy)


def _spots(place: shapely.Polygon) -> Floats:
    """Its middle, and then a grid over it."""
    left, bottom, right, top = place.bounds
    grid = np.stack(np.meshgrid(np.linspace(left, right, GRID), np.linspace(bottom, top, GRID)), -1).reshape(-1, 2)
    centre = shapely.get_coordinates(place.representative_point())
    return np.vstack([centre, grid[shapely.intersects_xy(place, grid[:, 0], grid[:, 1])]])


def from_recording(plan: Plan, cameras: list[Camera]) -> bool:
    """Whether a file may be behind an alarm. Where no camera can be named, any of them may be."""
    return any(camera.recording for camera in cameras or plan.cameras if camera.counts_people)
