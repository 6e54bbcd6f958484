import threading
import time
from itertools import islice

import numpy as np
import pytest
from django.core.management import call_command

from simulator.benches.films import MODELS, frame_at
from simulator.benches.scripts import ASSEMBLY, Script
from simulator.feeds import open_feed
from vision.actions.clips import read_clips
from vision.actions.segments import Segment
from vision.edge.health import Health
from vision.errors import InputError
from vision.labels.reader import read_labels


def test_a_script_repeats_with_a_pause_before_each_cycle():
    script = Script.parse("simulator:assembly-bench/take-part:1, Cut;put-down:2;")
    assert script.length_s == 8.5
    assert script.truth(8.5e8 + 2, 8.5e8 + 10.5) == [
        Segment(0, 0.5, "take-part"),
        Segment(0.5, 3, "cut"),
        Segment(4.5, 6.5, "put-down"),
        Segment(8, 8.5, "take-part"),
    ]


@pytest.mark.parametrize("step", ["hemming", "cut:0", "cut:soon", ""])
def test_a_step_that_the_bench_lacks_is_named(step):
    with pytest.raises(InputError, match=f"“{step}” is no step"):
        Script.parse(f"simulator:assembly-bench/cut,{step}")


def test_two_actions_have_the_same_joints_and_different_pictures():
    screw, nut = (frame_at(Script.parse(f"{ASSEMBLY.source}/{step}"), 3) for step in ("fit-screw", "tighten"))
    assert np.array_equal(screw.joints, nut.joints)
    assert 0 < (screw.render((480, 360)) != nut.render((480, 360))).mean() < 0.01


def test_a_bench_is_a_live_and_healthy_camera():
    first, second = islice(open_feed(f"{ASSEMBLY.source}/pixels", 20, threading.Event()), 2)
    assert first.time < second.time <= time.time() + 0.01
    assert first.joints is None
    health, script = Health(), Script.parse(ASSEMBLY.source)
    assert {health.judge(frame_at(script, at).render((480, 360)), at) for at in np.arange(0, 20, 0.7)} == {"ok"}


def test_simulate_writes_data_that_the_trainers_read(tmp_path):
    call_command("simulate", "--benches", "--minutes=0.2", "--out", tmp_path)
    assert len({clip.subject for clip in read_clips(tmp_path / "actions")}) > 1
    assert any(sample.outlines for sample in read_labels(tmp_path / "tools").samples)
    assert any(len(sample.xyxy) for sample in read_labels(tmp_path / "gestures").samples)


def test_the_demos_models_stay_small():
    assert 0 < sum(path.stat().st_size for path in MODELS.rglob("*")) < 6e6
