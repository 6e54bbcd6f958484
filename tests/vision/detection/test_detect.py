import json
import subprocess
import sys

import cv2
import pytest
from django.core.management import CommandError, call_command

from tests.videos import scene, write_clip
from vision.detection.detector import Detector
from vision.detection.evaluation import average_precision
from vision.images import read_image
from vision.labels.reader import read_labels


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_video_gives_a_line_for_each_frame_without_torch(tmp_path):
    video, out = write_clip(tmp_path / "gate 2.mp4", 5), tmp_path / "out.jsonl"
    program = "import sys; from workshop_twin.cli import main; main(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, "detect", video, "--out", out, "--min-score", "0.001"], check=True)
    lines = lines_of(out)
    assert [(line["camera"], line["frame"], line["time"]) for line in lines] == [
        ("gate 2", n, n / 10) for n in range(5)
    ]
    assert lines[0]["labels"] == ["person"] * len(lines[0]["boxes"]) != []


def test_a_truncated_video_keeps_its_readable_frames_and_fails(tmp_path):
    video = write_clip(tmp_path / "a.mp4", 30, movflags="faststart")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    with pytest.raises(CommandError, match=r"a\.mp4: the video is cut short"):
        call_command("detect", video, out=tmp_path / "out.jsonl")
    assert 5 < len(lines_of(tmp_path / "out.jsonl")) < 15


def test_a_damaged_picture_is_named_and_never_reads_as_empty(tmp_path):
    for name in ("10.png", "9.JPG"):
        cv2.imwrite(str(tmp_path / name), scene())
    (tmp_path / "1.jpg").write_text("not a picture")
    with pytest.raises(CommandError, match=r"1\.jpg: not a picture"):
        call_command("detect", tmp_path, out=tmp_path / "out.jsonl")
    assert [line["file"] for line in lines_of(tmp_path / "out.jsonl")] == ["9.JPG", "10.png"]


def test_a_missing_source_leaves_an_earlier_output_alone(tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(CommandError, match=r"gone\.mp4: No such file"):
        call_command("detect", tmp_path / "gone.mp4", out=tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_the_shipped_weights_find_people_in_a_factory_that_they_never_saw(data):
    samples, detector = read_labels(data / "factory" / "may").people().samples[::2], Detector()
    assert average_precision(samples, [detector.detect(read_image(s.path), 0.05) for s in samples])["ap50"] > 0.7
