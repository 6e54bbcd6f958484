"""Zones as GeoJSON, in the floor's own metres."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from django.utils.text import slugify
from django.utils.translation import gettext as _
from pydantic import ValidationError

from twin.drawings.tracing import corners
from twin.plan.files import decode
from twin.plan.limits import Zone
from twin.plan.shapes import MOST_CORNERS, Polygon, unused_slug
from twin.plan.workshop import Plan
from vision.errors import InputError
from vision.invalid import cause_of

MAX_ZONES = 1000
MAX_NESTING = 8
NOT_AREAS = ("point", "multipoint", "linestring", "multilinestring")
PROPERTIES = {name.replace("_", ""): name for name in Zone.model_fields if name != "polygon"}


@dataclass
class Imported:
    zones: list[Zone] = field(default_factory=list)  # with only what the file gave set
    notes: list[str] = field(default_factory=list)
    made_slugs: list[str] = field(default_factory=list)  # not from the file, so they identify no existing zone


def export_zones(plan: Plan) -> dict[str, Any]:
    features = [
        {
            "type": "Feature",
            "id": zone.slug,
            "properties": zone.model_dump(mode="json", exclude={"polygon"}),
            "geometry": shapely.orient_polygons(shapely.Polygon(zone.polygon)).__geo_interface__,
        }
        for zone in plan.zones
    ]
    return {"type": "FeatureCollection", "name": plan.name, "units": "metres", "features": features}


def import_zones(data: bytes, floor: Polygon) -> Imported:
    document, result = decode(data), Imported()
    features = _members(document, "features") if _type(document) == "featurecollection" else [document]
    skipped, shapes = 0, []
    for number, feature in enumerate(features, 1):
        try:
            parts = list(_polygons(feature.get("geometry") if _type(feature) == "feature" else feature, depth=0))
            properties = _properties(feature, result.notes) if parts else {}
        except InputError as error:
            raise InputError("Feature %(number)s: %(cause)s", number=number, cause=error) from error
        skipped += not parts
        name = properties.get("name") or _("Zone %(number)s") % {"number": number}
        if len(parts) > 1:
            result.notes.append(_("“%(name)s” has several parts. Each is now a zone, counted apart.") % {"name": name})
        for part, shape in enumerate(parts, 1):
            shapes.append((shape, properties | {"name": name if len(parts) == 1 else f"{name[:90]} ({part})"}))
        if len(shapes) > MAX_ZONES:
            raise InputError("The file has more than %(limit)s zones.", limit=MAX_ZONES)
    if not shapes:
        raise InputError("The file has no polygons. A zone is an area, not a point or a line.")
    _check_units([shape for shape, _properties in shapes], document)
    for shape, properties in shapes:
        result.zones.append(_zone(shape, properties, shapely.make_valid(shapely.Polygon(floor)), result))
    if skipped:
        result.notes.append(_("Features left out because they are not areas: %(count)s.") % {"count": skipped})
    result.notes = list(dict.fromkeys(result.notes))[:50]
    return result


def _type(part: Any) -> str:
    if not (isinstance(part, dict) and isinstance(part.get("type"), str)):
        raise InputError("Not GeoJSON: expected an object with a “type”.")
    return str(part["type"]).lower()


def _members(part: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(members := part.get(key), list):
        raise InputError("Not GeoJSON: “%(key)s” must be a list.", key=key)
    return members


def _polygons(geometry: Any, depth: int) -> Iterator[shapely.Polygon]:
    if geometry is None or _type(geometry) in NOT_AREAS:
        return
    match _type(geometry):
        case "polygon":
            yield _polygon(_members(geometry, "coordinates"))
        case "multipolygon":
            yield from map(_polygon, _members(geometry, "coordinates"))
        case "geometrycollection" if depth < MAX_NESTING:
            for member in _members(geometry, "geometries"):
                yield from _polygons(member, depth + 1)
        case other:
            raise InputError("Not GeoJSON: “%(type)s” is not a kind of geometry that belongs here.", type=other[:50])


def _polygon(rings: Any) -> shapely.Polygon:
    try:
        outside, *holes = (np.array([(x, y) for x, y, *_height in map(_position, ring)], float) for ring in rings)
        if not all(np.abs(ring).max() < 1e12 for ring in (outside, *holes)):
            raise ValueError
        return shapely.Polygon(outside, holes)
    except (TypeError, ValueError, OverflowError):
        raise InputError("A polygon's coordinates must be rings of three or more [x, y] corners.") from None


def _position(position: Any) -> list[Any]:
    if not isinstance(position, list) or any(isinstance(value, bool) for value in position):
        raise TypeError
    return position


def _properties(feature: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """“Max people”, “maxPeople” and “MAX_PEOPLE” are all max_people. An empty cell is no value."""
    given = feature.get("properties")
    if not isinstance(given, dict | None):
        raise InputError("Not GeoJSON: “properties” must be an object.")
    found = {}
    for key, value in (given or {}).items():
        value = re.sub(r"[\s\x00-\x1f\x7f]+", " ", value).strip() or None if isinstance(value, str) else value
        if (name := PROPERTIES.get(re.sub(r"[\W_]", "", key).lower())) is None:
            notes.append(_("The property “%(key)s” means nothing here and was left out.") % {"key": key[:50]})
        elif value is not None or Zone.model_fields[name].default is None:
            found[name] = str(value) if name in ("slug", "name") else value
    return found


def _check_units(shapes: list[shapely.Polygon], document: dict[str, Any]) -> None:
    bounds = shapely.bounds(shapes)
    on_the_globe, sizes = (np.abs(bounds) <= (180, 90, 180, 90)).all(), bounds[:, 2:] - bounds[:, :2]
    if on_the_globe and sizes.max() < 1 and document.get("units") not in ("metres", "meters", "m"):
        raise InputError(
            "The coordinates look like longitude and latitude. Zones must be in metres on the floor plan:"
            " export a zone to see an example."
        )


def _zone(shape: shapely.Polygon, properties: dict[str, Any], floor: shapely.Geometry, result: Imported) -> Zone:
    name, outline = properties["name"], shapely.Polygon(shape.exterior)
    if not outline.is_valid:
        raise InputError("The outline of “%(name)s” crosses itself or encloses no area.", name=name[:100])
    if not outline.intersects(floor):
        raise InputError(
            "“%(name)s” lies outside the floor. Zones must be in metres on the floor plan.", name=name[:100]
        )
    if shape.interiors:
        result.notes.append(_("“%(name)s” had a hole, which is now part of the zone.") % {"name": name})
    polygon = shapely.get_coordinates(shapely.remove_repeated_points(outline))[:-1].tolist()
    if len(polygon) > MOST_CORNERS:
        polygon = corners(outline)
        result.notes.append(_("“%(name)s” had too many corners and was simplified.") % {"name": name})
    given = properties.get("slug", "")
    wanted = given if re.fullmatch(r"[-\w]{1,50}", given, re.ASCII) else slugify(name)[:40] or "zone"
    if (slug := unused_slug(wanted, {zone.slug for zone in result.zones})) != given:
        result.made_slugs.append(slug)
    try:
        return Zone.model_validate(properties | {"slug": slug, "polygon": polygon})
    except ValidationError as error:
        fault = error.errors()[0]
        key = fault["loc"][0] if fault["loc"] else ""
        raise InputError("“%(name)s”, %(key)s: %(cause)s", name=name[:100], key=key, cause=cause_of(fault)) from error
