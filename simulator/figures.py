"""One person drawn into a picture: shaded capsules, each pixel tested against the depths so far."""

import cv2
import numpy as np

from simulator.outfits import Outfit
from vision.arrays import Floats, Image, Ints

SHADOW_DEPTH = 80  # of 255


def draw_figure(
    picture: Image, depth_m: Floats, ends: Floats, focal_px: float, outfit: Outfit, light: Floats
) -> tuple[Ints, int]:
    """``ends`` is capsules × 2 × (u, v, depth); ``light`` points at the lamp, in the camera's frame.

    Gives the flat indices of the pixels that the person now fills, and how many they would fill if nothing hid them.
    """
    worn = np.flatnonzero(outfit.radii_m)
    start, end = ends[worn].astype(np.float32).transpose(1, 2, 0)
    px_per_m = focal_px / ((start[2] + end[2]) / 2)
    radius = (outfit.radii_m[worn] * px_per_m).astype(np.float32)
    height, width = depth_m.shape
    left, top = (max(int(edge), 0) for edge in (np.minimum(start, end)[:2] - radius).min(axis=1).tolist())
    right, bottom = (np.maximum(start, end)[:2] + radius + 1).max(axis=1).clip(0, (width, height)).astype(int).tolist()
    if left >= right or top >= bottom:
        return np.empty(0, int), 0

    run = end - start
    length = np.hypot(run[0] + 1e-3, run[1])
    cos, sin = (run[0] + 1e-3) / length, run[1] / length
    dx = np.arange(left, right, dtype=np.float32) + 0.5 - start[0, :, None]
    dy = np.arange(top, bottom, dtype=np.float32) + 0.5 - start[1, :, None]
    along = (dx * cos[:, None])[:, None] + (dy * sin[:, None])[:, :, None]
    across = (dy * cos[:, None])[:, :, None] - (dx * sin[:, None])[:, None]
    reach = radius[:, None, None] + 0.5
    near = np.flatnonzero((np.abs(across) < reach) & (along > -reach) & (along < length[:, None, None] + reach))

    part, pixel = np.divmod(near, along[0].size)
    along, across = along.ravel()[near], across.ravel()[near]
    rise = run[2] * px_per_m
    r, long, slope = radius[part], length[part], (rise / np.hypot(rise, length))[part]
    cover = (r + 0.5 - np.sqrt(across**2 + (along - along.clip(0, long)) ** 2)).clip(0, 1)
    # A capsule is a swept ball: this is the place on its axis of the ball that is nearest at this pixel.
    chord2 = np.maximum(r * r - across**2, 0)
    axis = (along - slope * np.sqrt(chord2)).clip(0, long)
    bulge = np.sqrt(np.maximum(chord2 - (along - axis) ** 2, 0))
    depth = start[2][part] + run[2][part] * (axis / long) - bulge / px_per_m[part]
    depth += (cover < 0.5) * np.float32(0.25)  # a faint rim must not paint over the limb behind it

    nearest, opacity = (
        np.full(dx.shape[1] * dy.shape[1], np.inf, np.float32),
        np.zeros(dx.shape[1] * dy.shape[1], np.float32),
    )
    np.minimum.at(nearest, pixel, np.where(cover > 0, depth, np.float32(np.inf)))
    np.maximum.at(opacity, pixel, cover)
    row, column = np.divmod(pixel, right - left)
    place = (row + top) * width + column + left
    won = np.flatnonzero((depth == nearest[pixel]) & (cover > 0) & (depth < depth_m.ravel()[place]))

    part, place, alpha = part[won], place[won], opacity[pixel[won]]
    forward, sideways, outward = (values[won] / np.maximum(r[won], 0.5) for values in (along - axis, across, bulge))
    lit = forward * (cos * light[0] + sin * light[1])[part] + sideways * (cos * light[1] - sin * light[0])[part]
    lit = (lit - outward * light[2]).clip(0, 1)
    share = axis[won] / long[won]
    folds = 0.045 * np.sin(share * 13 + sideways * 3 + part)
    striped = (np.abs(np.abs(share - 0.33) - 0.2) < 0.07)[:, None]
    colour = np.where(striped, outfit.stripes[worn][part], outfit.colours[worn][part])
    colour = (
        colour * (0.42 + 0.2 * outward + 0.48 * lit + folds)[:, None] + (outfit.gloss[worn][part] * lit**16)[:, None]
    )
    pixels = picture.reshape(-1, 3)
    behind = pixels[place]
    pixels[place] = behind + (colour.clip(0, 255) - behind) * alpha[:, None]
    solid = alpha >= 0.5
    depth_m.ravel()[place[solid]] = depth[won][solid]
    return place[solid], int((opacity >= 0.5).sum())


def draw_shadow(picture: Image, floor: Image, limbs_px: Floats, px_per_m: float) -> None:
    """Darken the floor softly under the capsules, given as they fall on it: capsules × 2 × (u, v)."""
    blur = int(0.22 * px_per_m) | 1
    size = picture.shape[1::-1]
    left, top = (limbs_px.min(axis=(0, 1)) - 2 * blur).clip(0, size).astype(int).tolist()
    right, bottom = (limbs_px.max(axis=(0, 1)) + 2 * blur).clip(0, size).astype(int).tolist()
    if left >= right or top >= bottom:
        return
    shade = np.zeros((bottom - top, right - left), np.uint8)
    cv2.polylines(shade, list((limbs_px - (left, top)).astype(np.int32)), False, SHADOW_DEPTH, blur)
    light = ~(cv2.blur(shade, (blur + 2, blur + 2)) & floor[top:bottom, left:right])
    patch = picture[top:bottom, left:right]
    cv2.multiply(patch, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), patch, 1 / 255)
