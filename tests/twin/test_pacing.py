import pytest

from twin import pacing


class Clock:
    def __init__(self):
        self.now = self.cpu_s = 0.0

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.cpu_s

    def sleep(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(("edge_cores", "share"), [(0.0, 1.0), (0.6, 1.0), (0.8, 0.2), (2.0, pacing.LEAST_CORES)])
def test_other_work_gets_what_the_edge_leaves_and_is_never_stopped(monkeypatch, edge_cores, share):
    monkeypatch.setattr(pacing, "time", clock := Clock())
    monkeypatch.setattr(pacing, "usable_cores", lambda: 2)
    pace = pacing.Pace(lambda: edge_cores)
    for _ in range(200):
        with pace.turn():
            clock.now, clock.cpu_s = clock.now + 0.1, clock.cpu_s + 0.1
    assert clock.cpu_s / clock.now == pytest.approx(share, rel=0.02)
