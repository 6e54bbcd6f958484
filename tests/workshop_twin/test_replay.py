import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from benchmarks.counting import score
from tests.scenes import ABOVE, THREE, WEST, Scene, floor
from twin.plan.files import read_plan

PLAN = floor(ABOVE.model_copy(update={"source": "videos/Roof camera.mp4"}), WEST)


@pytest.fixture(scope="module")
def lines():
    scene, lines = Scene(PLAN), []
    for scene.frame in range(15):
        lines += [seen.model_dump_json(exclude_unset=True) for seen in scene.film(THREE[: 1 + scene.frame // 3])]
    return lines


@pytest.fixture
def replay(tmp_path):
    (tmp_path / "workshop.json").write_text(PLAN.model_dump_json())

    def run(text, *options, workshop=tmp_path / "workshop.json"):
        (tmp_path / "seen.jsonl").write_text(text if isinstance(text, str) else "\n".join(text), "utf-8")
        call_command("replay", workshop, tmp_path / "seen.jsonl", "--out", tmp_path / "out.jsonl", *options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return run


def test_there_is_one_snapshot_for_each_distinct_time(replay, lines):
    snapshots = replay(lines)
    assert [snapshot["time"] for snapshot in snapshots] == [frame / 5 for frame in range(15)]
    assert (snapshots[-1]["zones"]["cell"]["count"], snapshots[-1]["zones"]["cell"]["state"]) == (3, "over")


def test_a_snapshot_uses_nothing_later(replay, lines):
    assert replay(lines[:14]) == replay(lines)[:7]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda lines: lines[::2] + lines[1::2],
        lambda lines: lines[::-1],
        lambda lines: "\ufeff" + "\r\n\r\n".join(lines) + "\r\n",
        lambda lines: [line.replace('"above"', '"Roof camera"') for line in lines],
        lambda lines: [line.replace("{", '{"frame":0,"labels":[],') for line in lines],
    ],
    ids=["a camera at a time", "backwards", "saved on Windows", "named after the video", "with more keys"],
)
def test_the_same_observations_written_another_way_give_the_same_snapshots(replay, lines, rewrite):
    assert replay(rewrite(lines)) == replay(lines)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"camera": "west", "time": 1, "boxes": [[1, 2', "not valid JSON"),
        ('{"camera": "west", "boxes": []}', "time: a value is needed"),
        ('{"camera": "west", "time": NaN, "boxes": []}', "time: .*finite"),
        ('{"camera": "west", "time": 1, "bboxes": []}', "boxes is missing"),
        ('{"camera": "west", "time": 1, "boxes": [[1, 2, 3, 4]]}', r"a box must be \[x1, y1, x2, y2, score\]"),
        ('{"camera": "west", "time": 1, "boxes": [[300, 200, 30, 80, 0.9]]}', "x1 ≤ x2"),
        ('{"camera": "west", "time": 1, "boxes": [[1, 2, 30, 80, 90]]}', "must be at most 1"),
        ('{"camera": "west", "time": 1, "boxes": [[0.1, 0.2, 0.2, 0.5, 0.9]]}', "in pixels"),
        ('{"camera": "yard", "time": 1, "boxes": []}', "no camera “yard” .*above, west"),
    ],
)
def test_a_bad_line_is_named_and_leaves_an_earlier_output_alone(replay, lines, tmp_path, line, cause):
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(CommandError, match=f"seen.jsonl, line 3: .*{cause}"):
        replay([*lines[:2], line, *lines[2:]])
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_an_empty_file_is_refused(replay):
    with pytest.raises(CommandError, match="holds no observations"):
        replay("\n")


def test_unknown_cameras_can_be_skipped(replay, lines):
    assert replay([*lines, '{"camera": "yard", "time": 9, "boxes": []}'], "--skip-unknown") == replay(lines)


def test_the_output_cannot_overwrite_the_observations(replay, lines, tmp_path):
    with pytest.raises(CommandError, match="would overwrite"):
        replay(lines, "--out", tmp_path / "seen.jsonl")


def test_the_command_needs_no_database(replay, lines, tmp_path):
    expected = replay(lines)
    command = [
        sys.executable,
        "-m",
        "workshop_twin",
        "replay",
        *(tmp_path / f for f in ("workshop.json", "seen.jsonl")),
    ]
    environment = {**os.environ, "TWIN_HOME": str(tmp_path / "home")}
    done = subprocess.run([*command, "--out", "/dev/stdout"], env=environment, capture_output=True, check=True)
    assert [json.loads(line) for line in done.stdout.splitlines()] == expected
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(("views", "least_mota"), [("1", 0.96), ("1345678", 0.95), ("345678", 0.88)])
def test_real_recorded_views_are_counted(replay, data, views, least_mota):
    pets, workshop = data / "pets", data / "pets" / "workshop-7-views.json"
    lines = (pets / "observations-7-views.jsonl").read_text().splitlines()
    snapshots = replay([line for line in lines if json.loads(line)["camera"][-1] in views], workshop=workshop)
    figures = score(read_plan(workshop), map(json.loads, (pets / "truth.jsonl").read_text().splitlines()), snapshots)
    assert figures["mota"] >= least_mota
    assert figures["breach_shown"] >= 0.98
    assert snapshots[-1]["cameras"]["view-4"]["disagrees"] == ("4" in views)
