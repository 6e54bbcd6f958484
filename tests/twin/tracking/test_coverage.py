import numpy as np
import pytest
import shapely

from twin.plan.workshop import Plan
from twin.tracking.coverage import HEAD, Coverage
from twin.tracking.outlines import camera_views
from vision.camera import CameraModel

SIZE = (1000, 1000)
BOTH = frozenset({"west", "east"})
WEST = frozenset({"west"})


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def camera(slug, position, target, fov_deg=110):
    model = CameraModel.looking_at(position, target, fov_deg, SIZE)
    lens = {name: getattr(model, name).tolist() for name in ("matrix", "rotation", "translation")}
    return {"slug": slug, "name": slug, "image_size": SIZE, "calibration": lens}


def hall(**parts):
    cameras = [camera("west", (1, 5, 6), (6, 5, 0)), camera("east", (19, 5, 6), (14, 5, 0))]
    zones = [{"slug": "bay", "name": "Bay", "polygon": box(10, 3, 14, 7)}]
    plan = {"slug": "hall", "name": "Hall", "floor": box(0, 0, 20, 10), "cameras": cameras, "zones": zones}
    return Plan.model_validate(plan | parts)


def wall(x, height_m):
    return {"start": (x, 0), "end": (x, 10), "height_m": height_m, "thickness_m": 0.01}


def machine(polygon, height_m, slug="press"):
    return {"slug": slug, "name": slug, "polygon": polygon, "height_m": height_m}


@pytest.mark.parametrize(
    ("height_m", "share"),
    [(1.5, 1), (3, 0), (2.4, 0.5), (7, 0)],  # a wall 9 m off shades heads as far as 9 × (6 − 1.6) / (6 − height)
)
def test_a_wall_shades_as_far_as_its_height_says(height_m, share):
    coverage = Coverage(hall(walls=[wall(10, height_m)]))
    assert coverage.zone_share("bay", WEST) == pytest.approx(share, abs=0.01)
    assert coverage.zone_share("bay", BOTH) == pytest.approx(1, abs=0.01)


def test_a_camera_sees_through_a_door():
    door = {"slug": "door", "name": "Door", "start": (10, 4.5), "end": (10, 5.5)}
    coverage = Coverage(hall(walls=[wall(10, 7)], doors=[door]))
    assert coverage.sees("west", [(12, 5), (12, 6.5)]).tolist() == [True, False]


def test_the_floor_under_a_machine_is_not_counted_as_blind():
    coverage = Coverage(hall(machines=[machine(box(12, 3, 14, 7), 5)]))
    assert coverage.zone_share("bay", WEST) == 1
    assert coverage.watchers("bay") == WEST


def test_no_camera_and_an_uncalibrated_one_see_nothing():
    plan = hall(cameras=[{"slug": "west", "name": "West", "image_size": SIZE}])
    coverage = Coverage(plan)
    assert coverage.zone_share("bay", WEST) == coverage.floor_share(frozenset()) == 0
    assert not coverage.sees("west", [(6, 5)]).any()
    assert camera_views(plan) == {}


def test_a_camera_placed_just_inside_the_wall_that_it_hangs_on_still_sees():
    coverage = Coverage(hall(walls=[wall(1.1, 8)]))
    assert coverage.zone_share("bay", WEST) == 1


def cluttered(rng):
    corners = rng.uniform((3, 0), (17, 8), (6, 2))
    machines = [
        machine(box(*corner, *corner + rng.uniform(0.5, 2, 2)), rng.uniform(1, 5), f"m{at}")
        for at, corner in enumerate(corners)
    ]
    return hall(machines=machines)


@pytest.mark.parametrize("seed", range(8))
def test_what_is_seen_agrees_with_tracing_each_line_of_sight(seed):
    rng = np.random.default_rng(seed)
    plan = cluttered(rng)
    model, spots = plan.cameras[0].model(), rng.uniform((0, 0), (20, 10), (400, 2))
    shapes = [shapely.Polygon(each.polygon) for each in plan.machines]
    spots = spots[~shapely.contains_xy(shapely.union_all(shapes), *spots.T)]
    heads = np.column_stack([spots, np.full(len(spots), HEAD)])
    path = model.position + np.linspace(0, 1, 600)[:, None, None] * (heads - model.position)
    expected = model.in_view(heads)
    for shape, each in zip(shapes, plan.machines, strict=True):
        expected &= ~(shapely.contains_xy(shape, path[..., 0], path[..., 1]) & (path[..., 2] < each.height_m)).any(0)
    assert (Coverage(plan).sees("west", spots) == expected).mean() > 0.99


@pytest.mark.parametrize("seed", range(4))
def test_the_drawn_view_is_what_is_seen_and_more_cameras_never_see_less(seed):
    rng = np.random.default_rng(seed)
    plan = cluttered(rng)
    coverage, spots = Coverage(plan), rng.uniform((0, 0), (20, 10), (1000, 2))
    drawn = shapely.MultiPolygon([(rings[0], rings[1:]) for rings in camera_views(plan)["west"]["areas"]])
    assert (shapely.contains_xy(drawn, *spots.T) == coverage.sees("west", spots)).mean() > 0.98
    assert coverage.zone_share("bay", BOTH) >= coverage.zone_share("bay", WEST)
    assert coverage.floor_share(BOTH) > coverage.floor_share(WEST)


def test_the_share_of_a_narrow_concave_zone_is_by_area():
    bend = [(8, 4), (14, 4), (14, 6), (13.9, 6), (13.9, 4.1), (8, 4.1)]
    coverage = Coverage(hall(walls=[wall(10, 7)], zones=[{"slug": "bend", "name": "Bend", "polygon": bend}]))
    assert coverage.zone_share("bend", WEST) == pytest.approx(0.2 / shapely.Polygon(bend).area, abs=0.01)
