from itertools import combinations

import numpy as np
import pytest
import shapely

from twin.rules.crowds import find_crowds


@pytest.mark.parametrize("seed", range(40))
def test_a_crowd_is_found_exactly_when_too_many_fit_in_a_circle(seed):
    xy = np.random.default_rng(seed).uniform(0, 7, (10, 2))
    groups = shapely.multipoints(np.array(list(combinations(xy, 4))))
    crowds = find_crowds(xy, max_people=3, radius_m=1.4)
    assert bool(crowds) == (shapely.minimum_bounding_radius(groups).min() <= 1.4)
    for crowd in crowds:
        assert (np.hypot(*(xy - (crowd.x, crowd.y)).T) <= 1.4 + 1e-5).sum() >= crowd.count > 3


def test_people_in_a_ring_are_a_crowd_though_no_one_stands_in_the_middle():
    angles = np.arange(5) * 2 * np.pi / 5
    [crowd] = find_crowds(np.column_stack([np.cos(angles), np.sin(angles)]) * 0.99, 4, 1.0)
    assert (crowd.count, round(crowd.x, 1), round(crowd.y, 1)) == (5, 0, 0)


def test_a_throng_on_one_spot_is_one_crowd():
    assert [crowd.count for crowd in find_crowds(np.zeros((500, 2)), 5, 2.0)] == [500]
