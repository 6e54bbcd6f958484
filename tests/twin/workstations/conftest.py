import time

import pytest

from tests.benches import STEPS, PlayedEdge, plan_with_bench, teach, watched_bench, write_procedure
from twin.registry.models import Task


@pytest.fixture
def plan():
    return plan_with_bench()


@pytest.fixture
def bench(workshop, tmp_path):
    bench = watched_bench(workshop)
    teach(bench, Task.ACTIONS, (*STEPS, "reach"), tmp_path)
    return write_procedure(bench, forbidden=["reach"])


@pytest.fixture
def edge(bench):
    return PlayedEdge(bench, time.time())
