import numpy as np
import pytest
from scipy.signal import savgol_filter

from vision.actions.smoothing import ORDER, WINDOW, Smoother

GONE = np.nan


def smoothed(values):
    smoother = Smoother((1,))
    return np.array([smoother.push(np.array([value])) for value in values])[..., 0].T


def test_each_value_is_what_scipy_gives_for_the_past_alone():
    noisy = np.random.default_rng(0).normal(size=40).cumsum()
    expected = [savgol_filter(noisy[:end], WINDOW, ORDER)[-1] for end in range(WINDOW, 41)]
    assert smoothed(noisy)[0, WINDOW - 1 :] == pytest.approx(expected, abs=1e-4)


def test_a_steady_movement_is_followed_without_lag_and_gives_its_speed():
    places, speeds = smoothed(np.arange(20) * 0.3)
    assert (places[-1], speeds[-1]) == pytest.approx((5.7, 3.0), abs=1e-3)


def test_a_short_dropout_is_held_and_then_bridged_as_if_it_had_not_been():
    whole = np.arange(20.0)
    places, _ = smoothed(np.where((whole > 9) & (whole < 14), GONE, whole))
    assert places[10:14] == pytest.approx(9, abs=0.7)
    assert places[14:] == pytest.approx(whole[14:], abs=1e-3)


def test_a_long_dropout_is_missing_and_the_joint_then_starts_afresh():
    places, speeds = smoothed([GONE, 1, 1, *[GONE] * 15, 50])
    assert np.isnan(places[[0, -2]]).all()
    assert (places[-1], speeds[-1]) == pytest.approx((50, 0), abs=1e-3)
