"""Drawings, pictures and models, made on the spot."""

import io
import json
import struct

import ezdxf
import numpy as np


def dxf_bytes(document, binary=False):
    stream = io.BytesIO() if binary else io.StringIO()
    document.write(stream, fmt="bin" if binary else "asc")
    return stream.getvalue() if binary else document.encode(stream.getvalue())


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def hall_dxf(per_metre=1000, units=4, version="R2010"):
    """12 × 8 m of walls with a gate in the south one, and a 1 × 0.5 m lathe in the north-east corner."""
    document = ezdxf.new(version, units=units)
    walls = np.array([(7, 0), (12, 0), (12, 8), (0, 8), (0, 0), (4, 0)]) * per_metre
    document.modelspace().add_polyline2d(walls.tolist(), dxfattribs={"layer": "A-WALL"})
    document.blocks.new("LATHE").add_polyline2d((np.array(box(0, 0, 1, 0.5)) * per_metre).tolist(), close=True)
    document.modelspace().add_blockref("LATHE", (10.5 * per_metre, 7 * per_metre), {"layer": "Equipment"})
    return document


def encoded(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def glb(**changes):
    """One triangle on the ground: 6 m along x, and 4 m along glTF's -z."""
    corners = np.array([(0, 0, 0), (6, 0, 0), (0, 0, -4)], "<f4").tobytes()
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, -4], "max": [6, 0, 0]}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(corners)}],
        "buffers": [{"byteLength": len(corners)}],
        **changes,
    }
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(corners), b"BIN\0") + corners
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
