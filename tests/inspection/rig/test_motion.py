"""Waiting for a machine that misbehaves, which is scripted reading by reading."""

from itertools import chain, count, cycle, repeat

import pytest

from inspection.rig import motion
from inspection.rig.axes import Reading
from inspection.rig.models import Rig
from vision.errors import InputError


class Scripted:
    losses = 0

    def __init__(self, readings, monkeypatch):
        self.readings, self.now, self.reading = iter(readings), 0.0, at(0)
        monkeypatch.setattr(motion, "time", self)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now, self.reading = self.now + seconds, next(self.readings)

    def permit(self, for_s):
        pass

    def command(self, *order):
        return 1


def at(x, **changes):
    return Reading((x, 0), **{"homed": True, "moving": False, "fault": 0, "stop": 0, "taken": 1, "done": 1, **changes})


@pytest.fixture
def drive(monkeypatch):
    return lambda readings: motion.Motion(Rig(x_max=100, y_max=100), Scripted(readings, monkeypatch), lambda: 1)


def test_a_carriage_that_still_swings_is_not_still(drive):
    swinging = drive(chain(map(at, [10.3, 9.8] * 10), repeat(at(10))))
    assert swinging.settle().position == (10, 0)
    assert swinging.clock_s == pytest.approx(20 * motion.STEP_S + 0.5, abs=0.11)
    with pytest.raises(InputError, match="does not come to rest"):
        drive(map(at, cycle([10.3, 9.8]))).settle()


@pytest.mark.parametrize(
    ("readings", "told"),
    [
        (repeat(at(0, taken=0, done=0)), "did not take the command"),
        (repeat(at(1, done=0, moving=True)), "did not finish its move in time"),
        ((at(x, done=0, moving=True) for x in count(0, 5)), "went past a soft limit"),
        (repeat(at(40)), "stopped at X 40 Y 0 instead of X 50 Y 0"),
        (repeat(at(50, homed=False)), "no longer homed"),
    ],
)
def test_a_move_that_goes_wrong_is_given_up(drive, readings, told):
    with pytest.raises(InputError, match=told):
        drive(readings).move((50, 0), 3000)
