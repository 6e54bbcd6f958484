import math
from itertools import count

import pytest
import torch

from vision.errors import InputError
from vision.training.budget import Budget, Cancelled
from vision.training.loop import Training
from vision.training.stopping import StopRules

X = torch.linspace(-1, 1, 20)[:, None]


class Bench:
    """Fits a line, at one step a second on a clock of its own."""

    def __init__(self, checkpoint, inputs=1):
        torch.manual_seed(0)
        self.network, self.now = torch.nn.Linear(inputs, 1), 0
        self.training = Training(self.network, {"": 0.05}, checkpoint)

    def run(self, seconds, rules=None, watch=lambda status: None, extra_loss=lambda now: 0, **options):
        def loss_at(share):
            self.now += 1
            return (self.network(X) - 3 * X).square().mean() + extra_loss(self.now)

        self.budget = Budget(seconds, watch, rules, clock=lambda: self.now)
        self.training.run(loss_at, self.budget, self.budget.left_s, **options)
        return self

    @property
    def slope(self):
        return self.training.average.weight.item()


def cancel_at(step):
    def watch(status):
        if status.step == step:
            raise Cancelled

    return watch


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "checkpoint")


def test_an_interrupted_run_resumes_to_the_same_result(bench, tmp_path):
    with pytest.raises(Cancelled):
        Bench(tmp_path / "other").run(250, watch=cancel_at(130))
    resumed = Bench(tmp_path / "other")
    assert resumed.training.progress.step == 100
    assert resumed.run(250).slope == pytest.approx(bench.run(250).slope, abs=1e-5)
    assert bench.slope == pytest.approx(3, abs=0.3)
    assert bench.budget.stopped_by == "time"
    with pytest.raises(InputError, match="other settings"):
        Bench(tmp_path / "other", inputs=2)


def test_training_stops_at_the_first_checkpoint_below_the_loss_threshold(bench):
    bench.run(3000, StopRules(loss_below=0.05))
    *earlier, last = bench.training.losses
    assert bench.budget.stopped_by == "loss"
    assert min(earlier) > 0.05 >= last
    assert bench.now == 100 * len(bench.training.losses)


def test_training_stops_when_the_loss_oscillates(bench):
    bench.run(5000, StopRules(oscillation=True), extra_loss=lambda now: 1 + 0.3 * math.cos(now * math.pi / 100))
    assert bench.budget.stopped_by == "oscillation"
    assert 800 <= bench.now < 1500


def test_a_loss_that_wobbles_while_it_falls_does_not_stop_training(bench):
    bench.run(1200, StopRules(oscillation=True), extra_loss=lambda now: 5 - now / 400 + math.cos(now * math.pi / 100))
    assert (bench.budget.stopped_by, bench.now) == ("time", 1200)


def test_training_ends_forty_minutes_before_the_shift_with_its_learning_rate_wound_down(bench):
    bench.run(8 * 3600, StopRules(shift_starts_in_s=45 * 60))
    assert (bench.budget.stopped_by, bench.now) == ("shift", 5 * 60)
    assert bench.training.optimiser.param_groups[0]["lr"] < 0.001


def test_a_run_resumed_near_the_shift_uses_the_time_that_is_left(bench, tmp_path):
    with pytest.raises(Cancelled):
        bench.run(8 * 3600, watch=cancel_at(210))
    resumed = Bench(tmp_path / "checkpoint").run(8 * 3600, StopRules(shift_starts_in_s=41 * 60))
    assert (resumed.now, resumed.training.progress.step) == (60, 260)


def test_the_checkpoint_that_scores_best_is_kept(bench):
    slopes, numbers = [], count()

    def score():
        slopes.append(bench.slope)
        return -abs(next(numbers) - 1)

    assert bench.run(100, score=score).slope == slopes[1] != slopes[-1]
