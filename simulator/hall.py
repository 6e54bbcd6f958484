"""The demo's workshop: a metalworking hall of 44 × 24 m with a central aisle."""

import datetime as dt
from functools import cache
from itertools import pairwise, product
from typing import Literal

from twin.plan.cameras import Camera, LensCalibration
from twin.plan.limits import CrowdRule, Operation, Zone
from twin.plan.shapes import Door, Line, Machine, Point, Polygon, Wall, Workstation
from twin.plan.shifts import Shift
from twin.plan.workshop import Plan
from vision.camera import CameraModel

SLUG = "demo"
MOUNT_M = 8.0
IMAGE_SIZE = (1088, 704)
CLOSE_UPS = ("press-view", "robot-view", "inspection-view", "paint-view")  # near enough for the detector
CLOSE_UP_FPS = 3.0


@cache
def demo_plan() -> Plan:
    return Plan(
        slug=SLUG,
        name="Demo workshop",
        simulated=True,
        floor=rectangle(0, 0, 44, 24),
        cameras=_cameras(),
        zones=_zones(),
        walls=(
            *_walls([(0, 0), (44, 0), (44, 24), (0, 24), (0, 0)], 3.5, 0.3),
            *_walls([(0, 8), (9, 8), (9, 0)], 2.6, 0.15),
            *_walls([(13, 24), (13, 17), (20, 17), (20, 24)], 1.3, 0.08),
        ),
        doors=(
            Door(slug="entrance", name="Main entrance", start=(0, 10.8), end=(0, 13.2)),
            Door(slug="loading-door", name="Loading door", start=(44, 10), end=(44, 14)),
            Door(slug="fire-exit", name="Fire exit", start=(22, 0), end=(24, 0)),
            Door(slug="paint-door", name="Paint shop door", start=(5.5, 8), end=(7.5, 8)),
            Door(slug="robot-gate", name="Robot cell gate", start=(15.5, 17), end=(17.5, 17)),
        ),
        machines=_machines(),
        workstations=_workstations(),
        lines=(
            Line(slug="west-aisle", name="West aisle", start=(11.5, 8.5), end=(11.5, 16)),
            Line(slug="east-aisle", name="East aisle", start=(24.5, 9), end=(24.5, 15)),
        ),
        crowd_rules=(CrowdRule(slug="crowd", name="Crowd anywhere", max_people=7, radius_m=1.5, hold_s=3),),
        shifts=(
            Shift(slug="early", name="Early shift", start=dt.time(6), end=dt.time(14), weekdays=(0, 1, 2, 3, 4, 5)),
            Shift(slug="late", name="Late shift", start=dt.time(14), end=dt.time(22)),
            Shift(slug="night", name="Night shift", start=dt.time(22), end=dt.time(6)),
        ),
    )


def rectangle(left: float, bottom: float, right: float, top: float) -> Polygon:
    return ((left, bottom), (right, bottom), (right, top), (left, top))


def hung_camera(
    slug: str, name: str, at: Point, aim: Point, fov_deg: float, fps: float = 5.0, mount_m: float = MOUNT_M
) -> Camera:
    """A calibrated camera under the roof, aimed at a spot on the floor."""
    model = CameraModel.looking_at((*at, mount_m), (*aim, 0), fov_deg, IMAGE_SIZE)
    lens = {"matrix": model.matrix, "rotation": model.rotation, "translation": model.translation}
    calibration = LensCalibration.model_validate({key: value.round(6).tolist() for key, value in lens.items()})
    return Camera(slug=slug, name=name, image_size=IMAGE_SIZE, fps=fps, calibration=calibration)


def _cameras() -> tuple[Camera, ...]:
    bays = product(zip("ABC", (20.0, 12.0, 4.0), strict=True), enumerate((5.5, 16.5, 27.5, 38.5), 1))
    return (
        hung_camera("press-view", "Press cell view", (6, 12), (6, 18.6), 62, CLOSE_UP_FPS),
        hung_camera("robot-view", "Robot cell view", (21, 12), (17, 17), 60, CLOSE_UP_FPS),
        hung_camera("inspection-view", "Inspection view", (28.5, 11), (28.5, 5), 60, CLOSE_UP_FPS),
        hung_camera("paint-view", "Paint shop view", (4.5, 6.5), (4.5, 4.2), 72, CLOSE_UP_FPS),
        hung_camera("assembly-view", "Assembly view", (33, 12), (32, 19), 80),
        hung_camera("machining-view", "Machining view", (15.5, 12), (15.5, 5.5), 75),
        hung_camera("dock-view", "Loading bay view", (33, 12), (40, 12.5), 70),
        *(
            hung_camera(f"roof-{row.lower()}{column}", f"Roof {row}{column}", (x, y), (x, y), 100)
            for (row, y), (column, x) in bays
        ),
    )


def _zones() -> tuple[Zone, ...]:
    return (
        Zone(
            slug="press-cell",
            name="Press cell",
            polygon=rectangle(1, 15.5, 11, 23),
            max_people=4,
            operations=(
                Operation(slug="pressing", name="Pressing", max_people=2),
                Operation(slug="maintenance", name="Maintenance", max_people=6, lasts_s=2 * 3600),
            ),
        ),
        Zone(
            slug="robot-cell",
            name="Robot cell",
            polygon=rectangle(13.3, 17.5, 19.7, 23.6),
            max_people=0,
            no_entry=True,
            operations=(Operation(slug="teaching", name="Teaching the robot", max_people=2, lasts_s=1800),),
        ),
        Zone(
            slug="assembly",
            name="Assembly line",
            polygon=((24, 15), (35, 15), (35, 19), (43, 19), (43, 23.5), (24, 23.5)),
            max_people=16,
            warn_people=14,
        ),
        Zone(
            slug="paint-shop",
            name="Paint shop",
            polygon=rectangle(0.3, 0.6, 8.8, 7.8),
            max_people=4,
            no_lone_working=True,
            hold_s=3,
        ),
        Zone(slug="machining", name="Machining", polygon=rectangle(10.5, 1, 20.5, 9), max_people=10, max_density=0.1),
        Zone(slug="inspection", name="Inspection", polygon=rectangle(25, 1.5, 32, 8.5), max_people=5),
        Zone(
            slug="loading-bay", name="Loading bay", polygon=rectangle(38, 9.5, 43.6, 15), max_people=4, max_stay_s=300
        ),
    )


def _walls(corners: list[Point], height_m: float, thickness_m: float) -> list[Wall]:
    return [Wall(start=a, end=b, height_m=height_m, thickness_m=thickness_m) for a, b in pairwise(corners)]


def _machines() -> tuple[Machine, ...]:
    rows: list[tuple[str, Literal["machine", "bench", "rack"], float, float, float, float, float]] = [
        ("Press 1", "machine", 2.2, 21.2, 2.8, 2.2, 2.4),  # left, bottom, width, depth, height
        ("Press 2", "machine", 7.0, 21.2, 2.8, 2.2, 2.4),
        ("Blank table", "bench", 1.4, 16.2, 1.0, 2.0, 0.9),
        ("Welding robot", "machine", 15.7, 20.6, 1.6, 1.6, 1.9),
        ("Welding jig", "bench", 18.0, 19.8, 1.0, 2.6, 0.8),
        ("Assembly bench 1", "bench", 25.5, 21.2, 4.0, 1.0, 0.9),
        ("Assembly bench 2", "bench", 31.0, 21.2, 4.0, 1.0, 0.9),
        ("Assembly bench 3", "bench", 37.0, 21.2, 4.5, 1.0, 0.9),
        ("Assembly bench 4", "bench", 25.5, 17.2, 3.4, 1.0, 0.9),
        ("Sewing bench", "bench", 30.6, 17.2, 3.4, 1.0, 0.9),
        ("Packing bench", "bench", 38.0, 16.8, 4.0, 0.9, 0.9),
        ("Spray booth", "machine", 1.0, 0.6, 3.2, 1.6, 2.2),
        ("Drying oven", "machine", 5.6, 0.6, 2.6, 1.6, 1.8),
        ("Masking bench", "bench", 0.8, 4.4, 0.9, 2.4, 0.9),
        ("Lathe 1", "machine", 11.4, 1.6, 3.0, 1.4, 1.6),
        ("Lathe 2", "machine", 16.6, 1.6, 3.0, 1.4, 1.6),
        ("Mill 1", "machine", 11.8, 6.4, 2.2, 1.7, 1.8),
        ("Mill 2", "machine", 17.2, 6.4, 2.2, 1.7, 1.8),
        ("Surface scanner", "machine", 25.6, 2.0, 2.4, 1.2, 1.4),
        ("Measuring table", "bench", 29.2, 2.0, 2.2, 1.2, 0.9),
        ("Rack 1", "rack", 34.0, 0.4, 9.0, 1.0, 2.4),
        ("Rack 2", "rack", 35.5, 3.6, 6.0, 1.0, 2.2),
        ("Rack 3", "rack", 35.5, 7.0, 6.0, 0.9, 1.8),
        ("Tool rack", "rack", 21.0, 22.8, 2.4, 0.8, 2.0),
    ]
    return tuple(
        Machine(
            slug=_slug(name), name=name, kind=kind, polygon=rectangle(x, y, x + width, y + depth), height_m=height_m
        )
        for name, kind, x, y, width, depth, height_m in rows
    )


def _workstations() -> tuple[Workstation, ...]:
    work = {
        "Press station 1": (3.6, 20.5),
        "Press station 2": (8.4, 20.5),
        "Assembly station 1": (27.5, 20.6),
        "Assembly station 2": (33.0, 20.6),
        "Assembly station 3": (39.2, 20.6),
        "Assembly station 4": (27.2, 16.6),
        "Sewing station": (32.3, 16.6),
        "Packing station": (40.0, 16.2),
        "Spray station": (2.6, 2.9),
        "Masking station": (2.3, 5.6),
        "Lathe station 1": (12.9, 3.6),
        "Lathe station 2": (18.1, 3.6),
    }
    inspection = {"Surface inspection": (26.8, 3.8), "Final inspection": (30.3, 3.8)}
    return (
        *(Workstation(slug=_slug(name), name=name, position=at) for name, at in work.items()),
        *(Workstation(slug=_slug(name), name=name, position=at, kind="inspection") for name, at in inspection.items()),
    )


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")
