"""What each camera should show of the people who are being followed."""

from dataclasses import dataclass

import numpy as np

from twin.tracking.bodies import RADIUS_M, STANDING, TOP_M
from twin.tracking.frames import Round
from twin.tracking.overlaps import share_inside
from twin.tracking.rig import Rig
from twin.tracking.tables import Table
from twin.tracking.tracks import Tracks
from vision.arrays import Floats, Ints

NEAREST_M = 0.3
OUTSIDE_M = 1.5  # someone predicted this far outside a picture may yet be in it
SEARCH_SD = 1.3  # on top of the two boxes' own halves
FARTHEST_SEARCH_M = 3.0


@dataclass
class Views(Table):
    """One track in one camera's frame."""

    camera: Ints
    track: Ints
    xy: Floats  # at the time of the frame
    spread: Floats
    rays: Floats  # the box that it should have
    search: Floats  # and the one that any box of it must touch
    framed: Floats  # the share of it that is inside the picture


def expect(tracks: Tracks, rig: Rig, frames: Round, error_m: Floats) -> Views:
    """Views of the tracks that are in or near each frame. ``error_m`` is each camera's."""
    cameras, age_s = frames.cameras, frames.age_s
    axes, field = rig.axes[cameras], rig.field[cameras, :, None]
    centres = np.vstack([tracks.state[:, :2].T, tracks.height_m / 2])
    local = axes @ (centres - rig.position[cameras, :, None])
    depth_m = local[:, 2:]
    slack_m = (OUTSIDE_M + age_s[cameras] * 1.5)[:, None, None] * np.sqrt(1 + field**2)
    near = (local[:, :2] > field[:, :2] * depth_m - slack_m[:, :2]) & (
        local[:, :2] < field[:, 2:] * depth_m + slack_m[:, 2:]
    )
    frame, track = np.nonzero(near[:, 0] & near[:, 1] & (depth_m[:, 0] > NEAREST_M))
    camera = cameras[frame]
    xy, spread = tracks.places(track, age_s[camera])

    half_m, axes = tracks.height_m[track, None] / 2, axes[frame]
    centre = np.einsum("nij,nj->ni", axes, np.hstack([xy, half_m]) - rig.position[camera])
    depth_m = np.maximum(centre[:, 2:], NEAREST_M)
    ray = centre[:, :2] / depth_m
    normal = axes[:, :2] - ray[:, :, None] * axes[:, 2:]
    level2, upright2 = normal[..., 0] ** 2 + normal[..., 1] ** 2, normal[..., 2] ** 2
    radius_m = RADIUS_M[STANDING] + (TOP_M[STANDING] - 2 * half_m) / 6  # the lower a body, the wider
    reach = np.sqrt(radius_m**2 * level2 + half_m**2 * upright2) / depth_m
    doubt_m = SEARCH_SD * np.sqrt((spread[:, 0] + spread[:, 2]) / 2 + error_m[camera] ** 2)
    margin = reach + np.minimum(doubt_m, FARTHEST_SEARCH_M)[:, None] * np.sqrt(level2) / depth_m
    rays = np.hstack([ray - reach, ray + reach])
    search = np.hstack([ray - margin, ray + margin])
    return Views(camera, track, xy, spread, rays, search, share_inside(rays, rig.field[camera]))
