import numpy as np
import pytest

from twin.walktests.following import Follower, Record

ZONE = ((0, 0), (4, 0), (4, 4), (0, 4))


def followed(*moments, staying=False):
    """Each moment lasts a second, and lists people as x, y and the time since a camera found them."""
    follower = Follower(ZONE, Record(), staying=staying, patience_s=1.5)
    for time, people in enumerate(moments):
        rows = np.reshape(people, (-1, 3)).astype(float)
        follower.follow(time, rows[:, :2], rows[:, 2])
    return follower.record


def test_someone_whom_only_the_tracker_carries_on_is_lost_where_a_camera_last_found_them():
    record = followed([(1, 1, 0)], [(2, 1, 0)], [(2.5, 1, 1)], [(3, 1, 2)], [], [(3, 3, 0)])
    assert [(loss.at, loss.duration_s) for loss in record.losses] == [((2, 1), 2)]
    assert (record.state, record.spots) == ("seen", [(1, 1), (2, 1), (3, 3)])


def test_waiting_outside_and_walking_out_are_no_losses():
    record = followed([], [(-1, 1, 0)], [(0.5, 1, 0)], [(-0.3, 1, 0)], [])
    assert (record.state, record.losses) == ("outside", [])


def test_a_bystander_far_outside_does_not_excuse_a_loss():
    assert followed([(2, 2, 0), (7, 2, 0)], [(7, 2, 0)]).state == "lost"


def test_nothing_is_learnt_while_a_second_person_could_stand_in():
    record = followed(*[[(1, 1, 0), (3, 3, 0)]] * 4)
    assert (record.state, record.seen_s, record.spots, record.crowded_s) == ("crowded", 0, [], 3)


def test_someone_who_lies_where_they_are_never_found_is_lost_throughout():
    record = followed([], [], [], staying=True)
    assert [loss.at for loss in record.losses] == [None]
    assert record.lost_s == pytest.approx(2)
