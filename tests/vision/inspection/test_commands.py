import json
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from simulator.steel import Defect, steel_picture
from tests.vision.inspection.test_training import written
from vision.inspection.examples import Example
from vision.inspection.training import boxes
from vision.training.budget import Budget


def lines_of(file):
    return {(line := json.loads(text))["file"]: line for text in file.read_text().splitlines()}


def test_inspect_writes_a_line_for_each_picture_and_then_names_the_damaged_one(tmp_path, steel_folder):
    written(tmp_path / "in" / "coil" / "good.png", steel_picture(1))
    written(tmp_path / "in" / "bad.tif", steel_picture(2, defects=[Defect("scratches", 99, 99, 60)]))
    (tmp_path / "in" / "a.jpg").write_bytes(b"\xff\xd8\xff")
    program = "import sys; from workshop_twin.cli import main; sys.modules['torch'] = None; main()"
    options = ["--out", tmp_path / "out.jsonl", "--model", steel_folder, "--heat", tmp_path / "heat"]
    done = subprocess.run(
        [sys.executable, "-c", program, "inspect", tmp_path / "in", *options], capture_output=True, text=True
    )
    assert done.returncode
    assert ["a.jpg: not a JPEG" in line for line in done.stderr.splitlines()] == [True]
    lines = lines_of(tmp_path / "out.jsonl")
    assert {name: (line["verdict"], line["label"], line["labels"]) for name, line in lines.items()} == {
        "coil/good.png": ("pass", "good", []),
        "bad.tif": ("fail", "scratches", ["scratches"]),
    }
    assert (tmp_path / "heat" / "coil" / "good.png.heat.png").exists()


def test_train_defects_makes_a_model_that_inspect_uses(tmp_path, capsys):
    for seed in range(8):
        kind = ("scratches", "patches")[seed % 2]
        written(
            tmp_path / "data" / kind / f"{seed}.png", steel_picture(seed, (64, 64), [Defect(kind, 32, 32, 40 + seed)])
        )
    call_command("train", "defects", tmp_path / "data", "--out", tmp_path / "model", "--minutes", "60")
    assert "Learned patches (4), scratches (4)." in capsys.readouterr().out
    new = written(tmp_path / "new.png", steel_picture(50, (64, 64), [Defect("patches", 30, 34, 44)]))
    call_command("inspect", new, "--out", tmp_path / "out.jsonl", "--model", tmp_path / "model")
    assert lines_of(tmp_path / "out.jsonl")["new.png"]["label"] == "patches"
    with pytest.raises(CommandError, match="would overwrite"):
        call_command("inspect", new, "--out", new)
    with pytest.raises(CommandError, match="would overwrite"):
        call_command(
            "train", "defects", tmp_path / "data", "--out", tmp_path / "model", "--start-from", tmp_path / "model"
        )


def test_the_detector_learns_from_a_plates_tiles_at_full_size(tmp_path, monkeypatch):
    defect = Defect("patches", 700, 60, 40)
    plate = Example(
        written(tmp_path / "plate.bmp", steel_picture(0, (900, 128), [defect])), "patches", [("patches", defect.box)]
    )
    monkeypatch.setattr(boxes, "train_detector", lambda dataset, *_: dataset)
    assert boxes.train_boxes([plate], tmp_path, Budget(60)) is None
    dataset = boxes.train_boxes([plate] * boxes.MIN_BOXED, tmp_path, Budget(60))
    assert {len(sample.xyxy) for sample in dataset.samples} == {0, 1}
    assert max(tuple(np.ptp(box.reshape(2, 2), axis=0)) for sample in dataset.samples for box in sample.xyxy) == (
        36,
        40,
    )
