from functools import cache

import numpy as np
import pytest
import shapely

from simulator.hall import demo_plan, rectangle
from simulator.places import zone_capacities
from simulator.world import World
from twin.plan.limits import Zone
from twin.plan.shapes import Door, Machine, Wall
from twin.plan.workshop import Plan
from twin.rules.crowds import find_crowds
from twin.tracking.coverage import Coverage
from twin.tracking.obstacles import Obstacles
from vision.errors import InputError

TIMES = np.arange(0, 600, 0.2)


@cache
def walks(seed, crowd_every_s):
    return World(demo_plan(), 60, seed, 600, crowd_every_s).positions(TIMES)


def counts(zone, xy):
    return shapely.contains_xy(shapely.Polygon(zone.polygon), xy[..., 0], xy[..., 1]).sum(axis=-1)


def test_the_demo_halls_nineteen_cameras_hang_eight_metres_up_and_cover_everything():
    plan = demo_plan()
    coverage, cameras = Coverage(plan), frozenset(camera.slug for camera in plan.cameras)
    assert [camera.model().position[2] for camera in plan.cameras] == pytest.approx([8] * 19, abs=0.001)
    assert coverage.floor_share(cameras) >= plan.covered_share
    assert min(coverage.zone_share(zone.slug, cameras) for zone in plan.zones) >= plan.covered_share


def test_a_seed_always_gives_the_same_walks_and_another_seed_others():
    assert np.array_equal(World(demo_plan(), 60, 1, 600, 60).positions(TIMES[::50]), walks(1, 60)[::50])
    assert not np.allclose(walks(1, 60), walks(2, 60))


@pytest.mark.parametrize("seed", [1, 2])
def test_people_walk_round_walls_machines_and_each_other_at_a_human_pace(seed):
    plan, xy = demo_plan(), walks(seed, 60)
    speeds = np.linalg.norm(np.diff(xy, axis=0), axis=2) * 5
    gaps_m = np.linalg.norm(xy[::10, :, None] - xy[::10, None], axis=3) + 9 * np.eye(60)
    assert Obstacles(plan.walls, plan.doors, plan.machines).walkable(xy[::5].reshape(-1, 2)).all()
    assert (gaps_m.min(axis=2) < 0.3).mean() < 0.003
    assert np.quantile(speeds, 0.999) < 2.5
    assert 0.1 < (speeds > 0.5).mean() < 0.4
    assert (speeds == 0).mean() > 0.5


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_without_gatherings_the_crew_keeps_the_limits(seed):
    plan, xy = demo_plan(), walks(seed, 0)
    for zone, capacity in zip(plan.zones, zone_capacities(plan), strict=False):
        assert counts(zone, xy).max() <= capacity, zone.slug
    assert counts(plan.zone("paint-shop"), xy).min() >= 2


@pytest.mark.parametrize("turn", range(7))
def test_gatherings_overfill_each_zone_in_turn(turn):
    plan = demo_plan()
    xy = World(plan, 44, turn).positions(np.arange(90))
    assert (counts(plan.zones[turn], xy) > zone_capacities(plan)[turn]).sum() >= 15


def test_a_gathering_on_the_open_floor_breaks_the_crowd_rule():
    [rule] = demo_plan().crowd_rules
    xy = World(demo_plan(), 44, 7).positions(np.arange(90))
    assert sum(bool(find_crowds(moment, rule.max_people, rule.radius_m)) for moment in xy) >= 15


def test_the_world_repeats_with_no_jump():
    world = World(demo_plan(), 20, 4, 600)
    before, after, first = world.positions([599.9, 600.1, 0.1])
    assert np.allclose(after, first)
    assert np.abs(after - before).max() < 0.3


def test_on_a_users_own_plan_people_go_through_the_door_and_stay_on_the_floor():
    far = np.array([500_000, -4_000_000])  # survey coordinates
    floor = (np.array([(0, 0), (20, 0), (20, 6), (8, 6), (8, 14), (0, 14)]) + far).tolist()
    a, b, c, d = (np.array([(10, 0), (10, 6), (10, 2), (10, 3)]) + far).tolist()
    walls, doors = [Wall(start=a, end=b)], [Door(slug="door", name="Door", start=c, end=d)]
    xy = World(Plan(slug="own", name="Own", floor=floor, walls=walls, doors=doors), 12).positions(TIMES)
    assert shapely.contains_xy(shapely.Polygon(floor), xy[..., 0], xy[..., 1]).all()
    crossing = np.diff(xy[..., 0] > a[0], axis=0)
    assert crossing.sum() > 10
    assert (np.abs(xy[1:][crossing][:, 1] - far[1] - 2.5) < 0.5).all()


@pytest.mark.parametrize("workers", [0, 1, 2, 300])
def test_a_crew_may_be_of_any_size_that_fits(workers):
    world = World(demo_plan(), workers, duration_s=1)
    assert world.at(30).xy.shape == (workers, 2)
    assert [len(moment["people"]) for moment in world.truth(2)] == [workers, workers]


def test_a_floor_that_is_all_one_small_zone_is_overfilled_rather_than_refused():
    zone = Zone(slug="all", name="All", polygon=rectangle(0, 0, 6, 5), max_people=2)
    world = World(Plan(slug="cell", name="Cell", floor=zone.polygon, zones=[zone]), 10)
    assert counts(zone, world.at(100).xy) == 10


@pytest.mark.parametrize(
    ("machines", "workers", "duration_s", "message"),
    [
        ([], 200, 60, "has room for"),
        ([Machine(slug="m", name="M", polygon=rectangle(0, 0, 4, 4))], 1, 60, "no room to walk"),
        ([], -1, 60, "from 0 to"),
        ([], 2, 1e9, "worker-hours"),
    ],
)
def test_what_cannot_be_simulated_is_refused_with_the_cause(machines, workers, duration_s, message):
    with pytest.raises(InputError, match=message):
        World(Plan(slug="cell", name="Cell", floor=rectangle(0, 0, 4, 4), machines=machines), workers, 0, duration_s)
