import itertools
import json

import cv2
import numpy as np
import pytest

from simulator.steel import Defect, steel_picture
from vision.errors import InputError
from vision.inspection.evaluation import evaluate
from vision.inspection.examples import Example, read_examples
from vision.inspection.inspector import Inspector
from vision.inspection.training.copies import relit
from vision.inspection.training.edge import train_defects
from vision.inspection.training.twins import fingerprint, same_parts
from vision.training.budget import Budget


def written(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
    return path


def holed(seed):
    return cv2.circle(steel_picture(seed), (50 + 23 * (seed % 7), 200 - 17 * (seed % 9)), 20, (250, 250, 250), 6)


def test_a_good_surface_is_learned_from_good_pictures_alone_in_the_time_given(tmp_path):
    for seed in range(40):
        written(tmp_path / "train" / "good" / f"{seed}.png", steel_picture(seed, (128, 96)))
    budget = Budget(100, clock=itertools.count(step=2).__next__)
    report = train_defects(read_examples(tmp_path / "train"), tmp_path / "model", budget)
    assert 5 <= report["pictures"]["good"] < 40
    assert (report["accuracy"], report["curve"][0]["defects_passed"]) == (None, None)
    for seed, kind in enumerate(["good"] * 6 + ["inclusion", "scratches"], 100):
        defects = [] if kind == "good" else [Defect(kind, 60, 40, 30)]
        written(tmp_path / "test" / kind / f"{seed}.png", steel_picture(seed, (128, 96), defects))
    scores = evaluate(tmp_path / "model", read_examples(tmp_path / "test"))
    assert (scores["auroc"], scores["defects_passed"], scores["defects_reviewed"]) == (1, 0, 1)
    assert scores["good_passed"] >= 0.5


def test_a_class_is_added_from_a_few_pictures_and_the_rest_is_kept(tmp_path, steel_folder, inspector):
    examples = [Example(written(tmp_path / f"{seed}.png", holed(seed)), "ring") for seed in range(5)]
    lone = Example(written(tmp_path / "lone.png", steel_picture(9)), "dent")
    report = train_defects([*examples, lone], tmp_path / "model", Budget(3600), steel_folder)
    assert report == json.loads((tmp_path / "model" / "report.json").read_text())
    assert (report["pictures"]["ring"], report["pictures"]["good"], report["left_out"]) == (5, 16, ["dent"])
    assert sum(map(sum, report["confusion"]["matrix"])) == sum(report["pictures"].values())
    taught = Inspector(tmp_path / "model")
    assert inspector.inspect(holed(30)).verdict == "review"
    assert taught.inspect(holed(30)).label == "ring"
    assert taught.inspect(steel_picture(1)).verdict == "pass"
    assert taught.inspect(steel_picture(2, defects=[Defect("patches", 99, 99, 56)])).label == "patches"

    relabelled = [Example(example.path, "hole") for example in examples[:2]]
    report = train_defects(relabelled, tmp_path / "next", Budget(3600), tmp_path / "model")
    assert (report["pictures"]["ring"], report["pictures"]["hole"]) == (3, 2)


def test_too_few_pictures_are_refused(tmp_path):
    with pytest.raises(InputError, match="Too few pictures"):
        train_defects([Example(tmp_path / "a.png", "good")] * 4, tmp_path / "model", Budget(60))


def test_class_folders_may_lie_in_splits_beside_masks(tmp_path):
    for name in ("train/Good/coil 1/a.png", "test/crack/b.bmp", "test/OK/c.jpg", "ground_truth/crack/b_mask.png"):
        written(tmp_path / name, steel_picture(0, (40, 40)))
    found = {(example.path.name, example.label, example.held_out) for example in read_examples(tmp_path)}
    assert found == {("a.png", "good", False), ("b.bmp", "crack", True), ("c.jpg", "good", True)}
    assert [example.label for example in read_examples(tmp_path / "train" / "Good")] == ["good"]
    written(tmp_path / "loose.png", steel_picture(0, (40, 40)))
    with pytest.raises(InputError, match=r"loose\.png: put each picture in a folder"):
        read_examples(tmp_path)


def test_a_boxed_picture_is_of_the_class_in_its_name_or_else_of_the_largest_boxes(tmp_path):
    def thing(name, side):
        corners = f"<xmin>0</xmin><ymin>0</ymin><xmax>{side}</xmax><ymax>{side}</ymax>"
        return f"<object><name>{name}</name><bndbox>{corners}</bndbox></object>"

    both = thing("pit", 5) + thing("scale", 30)
    for stem, things in {"pit_1": both, "pitch": both, "0002": both, "0003": ""}.items():
        written(tmp_path / f"{stem}.png", steel_picture(0, (40, 40)))
        (tmp_path / f"{stem}.xml").write_text(f"<annotation>{things}</annotation>")
    found = {example.path.stem: (example.label, len(example.boxes)) for example in read_examples(tmp_path)}
    assert found == {"pit_1": ("pit", 2), "pitch": ("scale", 2), "0002": ("scale", 2), "0003": ("good", 0)}


def test_pictures_of_one_part_under_other_light_are_known_as_one():
    pictures = [relit(steel_picture(seed // 3), (0.6, 1.0, 1.4)[seed % 3]) for seed in range(24)]
    parts = same_parts(np.stack([fingerprint(picture) for picture in pictures])).reshape(8, 3)
    assert (parts == parts[:, :1]).all()
    assert len(set(parts[:, 0])) == 8
