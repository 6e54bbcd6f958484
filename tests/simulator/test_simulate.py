import json
import subprocess
import sys

import av
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from simulator.hall import demo_plan
from twin.observations import read_observations
from twin.plan.files import plan_document, read_plan
from vision.labels.reader import read_labels


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def own_workshop(path, **changes):
    document = plan_document(demo_plan()) | {"slug": "own", "simulated": False}
    document["cameras"] = [document["cameras"][0] | {"source": "rtsp://user:secret@127.0.0.1/stream"}]
    path.write_text(json.dumps(document | changes))
    return path


def test_a_recording_holds_the_workshop_its_truth_observations_and_videos(tmp_path):
    call_command("simulate", "--out", tmp_path, "--minutes=0.05", "--workers=25", "--fps=2", "--video=press-view")
    plan, truth = read_plan(tmp_path / "workshop.json"), lines(tmp_path / "truth.jsonl")
    assert [(moment["time"], len(moment["people"])) for moment in truth] == [(at / 2, 25) for at in range(6)]
    assert len(list(read_observations(tmp_path / "observations.jsonl"))) == 19 * 6
    with av.open(tmp_path / plan.camera("press-view").source) as video:
        frames = [(frame.time, frame.width) for frame in video.decode(video=0)]
    assert frames == [(at / 2, 1088) for at in range(6)]
    assert [bool(frame["people"]) for frame in lines(tmp_path / "press-view.truth.jsonl")] == [True] * 6


def test_a_simulated_copy_cannot_replace_the_real_workshop_or_leak_its_passwords(tmp_path):
    real = own_workshop(tmp_path / "workshop.json")
    call_command("simulate", real, "--out", tmp_path / "copy", "--minutes=0.02")
    copy = read_plan(tmp_path / "copy" / "workshop.json")
    assert (copy.slug, copy.simulated, copy.cameras[0].source) == ("own-simulated", True, None)
    with pytest.raises(CommandError, match="would be overwritten"):
        call_command("simulate", real, "--out", tmp_path)
    assert read_plan(real).slug == "own"


def test_training_views_are_a_coco_folder_that_the_trainer_reads(tmp_path):
    call_command("simulate", "--out", tmp_path, "--views=6", "--seed=3")
    dataset = read_labels(tmp_path)
    boxes = np.concatenate([sample.xyxy for sample in dataset.samples])
    assert (dataset.classes, len(dataset.samples)) == (("person",), 6)
    assert len(boxes) >= 18
    assert (boxes >= 0).all() and (boxes <= (512, 320, 512, 320)).all()


@pytest.mark.parametrize(
    ("changes", "option", "message"),
    [
        ({"cameras": []}, "--seed=1", "no calibrated camera to simulate"),
        ({}, "--video=attic", "no calibrated camera “attic”. There are: press-view"),
        ({}, "--missed=10", "must be from 0 to 1"),
        ({}, "--minutes=nan", "must be from"),
        ({"floor": []}, "--seed=1", "own.json: floor"),
    ],
)
def test_bad_input_is_told_in_a_line_and_writes_nothing(tmp_path, changes, option, message):
    with pytest.raises(CommandError, match=message):
        call_command("simulate", own_workshop(tmp_path / "own.json", **changes), "--out", tmp_path / "out", option)
    assert not (tmp_path / "out").exists()


def test_the_feeds_and_recordings_need_neither_django_nor_torch():
    code = "import sys, simulator.feeds, simulator.recordings, simulator.views;"
    code += "print({'django', 'torch'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
