"""Flattens a DXF drawing to polylines by layer, in the drawing's own units."""

import io
import logging
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from tempfile import NamedTemporaryFile
from typing import get_args

import ezdxf.path
import numpy as np
from ezdxf import recover
from ezdxf.document import Drawing
from ezdxf.entities import DXFGraphic, Insert, Line, MLine  # type: ignore[attr-defined]
from ezdxf.entities.polygon import DXFPolygon
from ezdxf.filemanagement import readfile
from ezdxf.lldxf.const import DXFError

from twin.drawings.layers import Layer, LayerRole, Sketch, guess_role, guess_unit, stated_unit
from vision.arrays import Floats
from vision.errors import InputError

MAX_POINTS = 1_000_000
MAX_NESTING = 32
CURVE_ERROR = 1 / 500  # of a curve's own size, as its units are not known yet
BINARY_SIGNATURE = b"AutoCAD Binary DXF"
CURVES = {"LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "SOLID", "TRACE", "3DFACE"}

Stroke = tuple[str, Floats]  # a layer's name, and rows of x, y, z

logging.getLogger("ezdxf").setLevel(logging.ERROR)  # it reports every repair to a file


def read_dxf(data: bytes) -> Sketch:
    document = _load(data)
    names = {layer.dxf.name.lower(): layer for layer in document.layers}
    by_layer: dict[str, list[Floats]] = defaultdict(list)
    for name, points in _Flattener().strokes(document.modelspace(), depth=0):
        if np.isfinite(points).all() and np.ptp(points[:, :2], axis=0).any():
            by_layer[names[name.lower()].dxf.name if name.lower() in names else name].append(points[:, :2])
    if not by_layer:
        raise InputError("The drawing has no lines in its model space. Bind any external references, and save again.")
    layers = []
    for name, paths in sorted(by_layer.items(), key=lambda item: item[0].lower()):
        entry = names.get(name.lower())
        hidden = entry is not None and (entry.is_off() or entry.is_frozen())
        layers.append(Layer(name, "skip" if hidden else guess_role(name), paths))
    layers.sort(key=lambda layer: get_args(LayerRole).index(layer.role))
    stated = stated_unit(document.units)
    return Sketch(layers, guess_unit(layers, stated), stated)


def _load(data: bytes) -> Drawing:
    try:
        if not data.startswith(BINARY_SIGNATURE):
            if b"SECTION" in data[:10_000] and b"EOF" not in data[-10_000:]:  # recovery would give half the walls
                raise InputError("The drawing is cut short. Copy or save it again.")
            return recover.read(io.BytesIO(data))[0]
        with NamedTemporaryFile(suffix=".dxf") as file:  # ezdxf reads this form only from a file
            file.write(data)
            file.flush()
            return readfile(file.name)
    except (DXFError, ValueError, LookupError, StopIteration, OSError, struct.error):
        raise InputError("This is not a DXF drawing, or it is damaged.") from None


class _Flattener:
    """Each block is flattened once, however often it is inserted."""

    def __init__(self) -> None:
        self.blocks: dict[str, list[Stroke]] = {}

    def strokes(self, entities: Iterable[DXFGraphic], depth: int) -> list[Stroke]:
        if depth > MAX_NESTING:
            raise InputError("The drawing's blocks are nested more than %(limit)s deep.", limit=MAX_NESTING)
        found, count = [], 0
        for entity in entities:
            if not isinstance(entity, DXFGraphic) or entity.dxf.get("invisible"):
                continue
            for stroke in self._inserted(entity, depth) if isinstance(entity, Insert) else _own_strokes(entity):
                found.append(stroke)
                count += len(stroke[1])
                _check_size(count)
        return found

    def _inserted(self, insert: Insert, depth: int) -> Iterator[Stroke]:
        if (block := insert.block()) is None:
            return
        if block.name not in self.blocks:
            self.blocks[block.name] = self.strokes(block, depth + 1)
        if not (strokes := self.blocks[block.name]):
            return
        _check_size(insert.mcount * sum(len(points) for _, points in strokes))
        for copy in insert.multi_insert() if insert.mcount > 1 else [insert]:
            matrix = np.array(list(copy.matrix44().rows()))
            for layer, points in strokes:
                # What a block draws on layer 0 takes the layer of its insertion.
                yield insert.dxf.layer if layer == "0" else layer, points @ matrix[:3, :3] + matrix[3, :3]


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(
            "The drawing has more than %(limit)s points. Save just the one floor, with fewer details.", limit=MAX_POINTS
        )


def _own_strokes(entity: DXFGraphic) -> Iterator[Stroke]:
    layer = entity.dxf.layer
    if isinstance(entity, Line):
        yield layer, np.array([entity.dxf.start.xyz, entity.dxf.end.xyz])
        return
    for path in _paths(entity):
        for part in path.sub_paths():
            size = float(np.ptp([vertex.xyz for vertex in part.control_vertices()], axis=0).max()) if len(part) else 0
            if 0 < size < np.inf:
                yield layer, np.array([vertex.xyz for vertex in part.flattening(size * CURVE_ERROR, segments=2)])


def _paths(entity: DXFGraphic) -> list[ezdxf.path.Path]:
    """Nothing for text, dimensions and solids, which are no part of the floor."""
    try:
        if isinstance(entity, DXFPolygon):
            return list(ezdxf.path.from_hatch(entity))
        if isinstance(entity, MLine):
            return [path for part in entity.virtual_entities() for path in _paths(part) or [ezdxf.path.make_path(part)]]
        return [ezdxf.path.make_path(entity)] if entity.dxftype() in CURVES else []
    except (TypeError, ValueError, ArithmeticError, IndexError, DXFError):  # a mesh, or a degenerate curve
        return []
