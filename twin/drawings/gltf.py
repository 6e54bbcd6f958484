"""Checks that a model of the hall is one that the map can show."""

import struct

from twin.plan.files import decode
from vision.errors import InputError

# Their decoders are WebAssembly, which the pages' security policy does not let run.
COMPRESSIONS = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
}


def check_model(data: bytes) -> None:
    try:
        if data.startswith(b"glTF"):
            length, json_length = struct.unpack_from("<II", data, 8)
            if length > len(data):
                raise ValueError
            data = data[20 : 20 + json_length]
        model = decode(data)
        usable = model["asset"]["version"].startswith("2.") and model["meshes"]
        compressed = COMPRESSIONS.intersection(model.get("extensionsRequired", []))
        parts = [*model.get("buffers", []), *model.get("images", [])]
        outside = [part["uri"] for part in parts if not part.get("uri", "data:").startswith("data:")]
    except (InputError, struct.error, ValueError, LookupError, TypeError, AttributeError):
        usable = False
    if not usable:
        raise InputError("This is not a glTF 2 model with shapes in it, or it is damaged.")
    if outside:
        raise InputError("The model needs another file, %(file)s. Export it as one .glb file.", file=outside[0][:100])
    if compressed:
        raise InputError("The model is compressed (%(name)s). Export it without compression.", name=min(compressed))
