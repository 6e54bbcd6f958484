import csv
import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from django.core.management import CommandError, call_command

from simulator.benches.films import ASSEMBLY_MODEL, film
from simulator.benches.lessons import write_pictures
from simulator.benches.scripts import ASSEMBLY
from vision.actions.clips import Clip
from vision.actions.fitting import probabilities_of
from vision.actions.network import ActionNetwork, write_network
from vision.actions.recogniser import Recogniser
from vision.actions.recordings import recognise
from vision.actions.scoring import evaluate
from vision.actions.segmenter import train_tools
from vision.actions.segments import Segment, score_segments
from vision.actions.spec import ENCODER_FILE, ActionSpec, Recipe
from vision.actions.tools import ToolEncoder
from vision.actions.traces import Trace
from vision.actions.tracing import Tracing
from vision.actions.trainer import train_actions
from vision.errors import InputError
from vision.labels.reader import read_labels
from vision.training.budget import Budget, Cancelled

IN_ORDER = "simulator:assembly-bench/take-part:1.5,fit-screw:1.5,tighten:1.5"


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def filmed(path, source, seconds, **options):
    return Clip(path, tuple(film(source, path, seconds, **options)))


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    apart = replace(filmed(folder / "b.mp4", IN_ORDER, 6, look=1), held_out=True, name="Tuesday")
    clips = [filmed(folder / "a.mp4", IN_ORDER, 18), apart]
    recipe = Recipe(encoder=ASSEMBLY_MODEL, cache=folder / "cache", steps=50)
    return folder, apart, train_actions(clips, folder / "model", Budget(3600), recipe)


def test_the_report_shows_truth_against_prediction_for_a_clip_that_was_not_learned(taught):
    folder, apart, report = taught
    assert report == json.loads((folder / "model" / "report.json").read_text())
    assert (report["clips"]["learned"], report["clips"]["scored"], report["held_out"]["f1"]) == (1, 1, 1)
    (timeline,) = report["held_out"]["timelines"]
    assert timeline["name"] == "Tuesday"
    assert [each["action"] for each in timeline["predicted"]] == ["idle", "take-part", "fit-screw", "tighten"]
    assert evaluate(folder / "model", [apart], folder / "cache")["per_class"] == report["held_out"]["per_class"]


@pytest.mark.parametrize("fps", [5, 15])
def test_the_tool_tells_like_motions_apart_in_an_order_never_taught_at_any_frame_rate(taught, tmp_path, fps):
    clip = filmed(tmp_path / "a.mp4", "simulator:assembly-bench/tighten:2,take-part:1.5,fit-screw:2", 7, fps=fps)
    assert score_segments([(clip.segments, recognise(clip.path, taught[0] / "model"))])["f1"] == 1


def test_an_empty_station_is_idle(taught):
    probabilities = list(Recogniser(taught[0] / "model").over(Trace(np.zeros((15, 18, 3))), taught[0]))
    assert probabilities[-1][0] > 0.99


@pytest.mark.parametrize("variant", ["attention", "gru", "frame"])
def test_streaming_on_onnx_gives_what_torch_gives_for_the_whole_sequence(tmp_path, variant):
    spec = ActionSpec(variant=variant, classes=("idle", "a", "b"), joints=60, dimensions=2, from_video=True, hands=True)
    rng, network = np.random.default_rng(0), ActionNetwork(spec, 8)
    trace = Trace(rng.random((30, 60, 3), np.float32), rng.normal(size=(30, 4, 8)).astype(np.float16))
    trace.tools[5:9, 1] = np.nan
    write_network(network, tmp_path)
    spec.write(tmp_path)
    streamed = np.array(list(Recogniser(tmp_path).over(trace, tmp_path)))
    assert streamed == pytest.approx(probabilities_of(network, trace), abs=2e-3)


def test_a_cached_clip_is_not_read_again_and_short_time_thins_the_frames(taught, tmp_path):
    clip = Clip(taught[0] / "a.mp4", ())
    again = Tracing(ASSEMBLY_MODEL / ENCODER_FILE, hands=False, cache=taught[0] / "cache")
    assert (len(again.run([clip], Budget(3600))[clip]), again.frames) == (180, 0)
    hurried = Tracing(None, hands=False, cache=tmp_path)
    traces = hurried.run([clip], Budget(3600, clock=lambda: hurried.frames), seconds=90)
    assert len(traces[clip]) == 180
    assert 70 < hurried.frames <= 95
    assert not list(tmp_path.iterdir())


def test_training_can_be_cancelled_and_refuses_segments_past_a_clips_end(taught, tmp_path):
    def cancel(status):
        if status.stage == "training":
            raise Cancelled

    with pytest.raises(Cancelled):
        train_actions([replace(taught[1], held_out=False)], tmp_path, Budget(3600, cancel), Recipe("frame"))
    with pytest.raises(InputError, match=r"b\.mp4: it lasts 6\.0 s, but a segment ends at 180"):
        train_actions([Clip(taught[1].path, (Segment(0, 180, "cut"),))], tmp_path, Budget(3600), Recipe("frame"))


def test_the_commands_learn_and_recognise_another_sensors_joints(tmp_path):
    def run(order):
        swings = {"rest": 0, "lift": 1, "push": 2}
        joints = np.tile(np.arange(15.0).reshape(5, 3) * 100 + 1, (60 * len(order), 1, 1))
        for at, action in enumerate(order):
            joints[60 * at : 60 * at + 60, 4, swings[action]] += 300 + 50 * np.sin(np.arange(60) / 3)
        return joints

    (data := tmp_path / "data").mkdir()
    order = [*itertools.chain(*itertools.permutations(["rest", "lift", "push"]))][:9]
    np.savez(data / "a.npz", joints=run(order))
    rows = [f"a.npz,{2 * at},{2 * at + 2},{action}\n" for at, action in enumerate(order) if action != "rest"]
    (data / "segments.csv").write_text("file,start,end,action\n" + "".join(rows))
    call_command("train", "actions", str(data), "--out", str(tmp_path / "model"), "--steps=40", "--minutes=60")
    assert ActionSpec.read(tmp_path / "model").variant == "gru"

    def recognised(source, *options):
        call_command("recognise", source, "--model", tmp_path / "model", "--out", tmp_path / "out.csv", *options)
        return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))

    np.savez(data / "a.npz", joints=run(["push", "rest", "lift"]))
    assert [row["action"] for row in recognised(data, "--idle")] == ["push", "idle", "lift"]
    _, lift = recognised(data / "a.npz")
    assert (lift["file"], float(lift["start"])) == ("a.npz", pytest.approx(4, abs=0.3))
    assert float(lift["start"]) < float(lift["announced"]) <= 4.7

    np.savez(data / "b.npz", joints=np.ones((30, 9, 2)))
    (tmp_path / "out.csv").unlink()
    with pytest.raises(CommandError, match=r"b\.npz: its joints are not of the kind"):
        recognised(data)
    assert "a.npz" in (tmp_path / "out.csv").read_text()


def test_an_encoder_learns_from_outlines_and_reads_only_what_is_at_a_seen_hand(tmp_path):
    write_pictures(ASSEMBLY, tmp_path / "data", 8, np.random.default_rng(0))
    dataset, losses = read_labels(tmp_path / "data"), []
    dataset.samples[0] = replace(dataset.samples[0], held_out=True)
    budget = Budget(3600, lambda status: losses.append(status.loss), most_steps=8)
    report = train_tools(dataset, tmp_path / "tools", budget, "mobilenetv3_small_100", pretrained=False)
    assert report["pictures"] == {"learned": 7, "scored": 1}
    assert report["loss"] < next(filter(None, losses))
    joints = np.column_stack([np.full((18, 2), 100.0), np.arange(18) != 7])
    features = ToolEncoder(tmp_path / "tools" / ENCODER_FILE).encode(np.zeros((200, 500, 3), np.uint8), joints)
    assert np.isnan(features).all(axis=1).tolist() == [False, False, True, False]
    boxes_only = replace(dataset, samples=[replace(sample, outlines=()) for sample in dataset.samples])
    with pytest.raises(InputError, match="no outline"):
        train_tools(boxes_only, tmp_path / "tools", budget)
