"""Recordings as bytes.

Rows are put in series and each is stored as its difference from the row before, so that a person who
stands or walks costs a few bits a second. The bytes of equal weight are then laid side by side and
deflated. A change to this layout, or to ``COLUMNS``, needs a new version and a reader for the old one.
"""

import json
import struct
import zlib

import numpy as np

from twin.history.recording import Recording
from vision.errors import InputError

VERSION = 1
PREFIX = struct.Struct("<BI")  # the version, and the length of the header


def encode(recording: Recording) -> bytes:
    shapes = {}
    # Tracker noise has no repeats worth searching for: run lengths alone are both smaller and faster.
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    body = []
    for table in recording.tables:
        values = recording.in_series(table)
        if not values.size:
            continue
        steps = np.diff(values, axis=1)
        zigzag = (steps << 1) ^ (steps >> 63)
        width = np.min_scalar_type(zigzag.max(initial=0)).itemsize
        planes = np.ascontiguousarray(zigzag, f"<u{width}").view(np.uint8).reshape(*steps.shape, width)
        body.append(deflate.compress(planes.transpose(0, 2, 1).tobytes()))
        shapes[table] = [values[:, 0].tolist(), steps.shape[1], width]
    header = zlib.compress(json.dumps([recording.names, shapes], separators=(",", ":")).encode())
    return b"".join([PREFIX.pack(VERSION, len(header)), header, *body, deflate.flush()])


def decode(data: bytes | memoryview) -> Recording:
    try:
        version, header_size = PREFIX.unpack_from(data)
        if version != VERSION:
            raise InputError("This history was written in format %(version)s, by a newer release.", version=version)
        names, shapes = json.loads(zlib.decompress(data[PREFIX.size : PREFIX.size + header_size]))
        body = np.frombuffer(zlib.decompress(data[PREFIX.size + header_size :]), np.uint8)
    except (struct.error, zlib.error) as error:
        raise InputError("A piece of stored history is damaged.") from error
    tables = {}
    for table, (first, count, width) in shapes.items():
        size = len(first) * width * count
        planes, body = body[:size].reshape(len(first), width, count), body[size:]
        zigzag = planes[:, 0].astype(np.int64)
        for weight in range(1, width):
            zigzag |= planes[:, weight].astype(np.int64) << 8 * weight
        values = np.empty((len(first), count + 1), np.int64)
        values[:, 0] = first
        values[:, 1:] = (zigzag >> 1) ^ -(zigzag & 1)
        tables[table] = values.cumsum(axis=1, out=values)
    return Recording(tuple(names), tables)
