"""CPU time to import a DXF floor plan, beside ezdxf merely loading the same file."""

import io
import time

from ezdxf import recover
from ezdxf.filemanagement import new

from twin.drawings.conversion import convert
from twin.drawings.dxf import read_dxf

BAY_M = 10


def factory(bays: int) -> bytes:
    """A square of bays, each with double-lined walls, a door swing and two machines."""
    document = new(units=6)
    machine = document.blocks.new("MACHINE")
    machine.add_lwpolyline([(0, 0), (2, 0), (2, 1), (0, 1)], close=True)
    machine.add_circle((0.5, 0.5), 0.3)
    space, side = document.modelspace(), round(bays**0.5)
    for bay in range(bays):
        x, y = BAY_M * (bay % side), BAY_M * (bay // side)
        for inset in (0.1, 0.3):
            near, far = inset, BAY_M - inset
            corners = [(x + 3, y + near), (x + far, y + near), (x + far, y + far), (x + near, y + far)]
            space.add_lwpolyline([*corners, (x + near, y + near), (x + 2, y + near)], dxfattribs={"layer": "walls"})
        space.add_arc((x + 2, y), 1, 0, 90, dxfattribs={"layer": "doors"})
        for along in (2, 6):
            space.add_blockref("MACHINE", (x + along, y + 5), {"layer": "machines", "rotation": bay % 90})
    text = io.StringIO()
    document.write(text)
    return text.getvalue().encode()


def main() -> None:
    print("| bays | MB | walls | machines | ezdxf load, s | our import, s | ratio |\n|---|---|---|---|---|---|---|")
    for bays in (100, 1000):
        data = factory(bays)
        started = time.process_time()
        recover.read(io.BytesIO(data))
        loaded = time.process_time()
        found = convert(read_dxf(data).layers, 1.0, 3.0)
        theirs, ours = loaded - started, time.process_time() - loaded
        counts = f"{bays} | {len(data) / 2**20:.1f} | {len(found.walls)} | {len(found.machines)}"
        print(f"| {counts} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
