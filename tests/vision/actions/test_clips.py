import numpy as np
import pytest

from simulator.benches.films import film
from vision.actions.clips import Clip, read_clips
from vision.actions.films import convert, describe, frames_of
from vision.actions.holdout import hold_apart
from vision.actions.scoring import Take
from vision.actions.segments import Segment
from vision.actions.traces import Trace, read_trace
from vision.errors import InputError

HEAD = "file,start,end,action\n"


def read(folder, text):
    (folder / "day 1").mkdir()
    (folder / "day 1" / "a.mp4").touch()
    (folder / "segments.csv").write_text(text, "utf-8")
    return read_clips(folder)


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "day 1/a.mp4,0.5,2,cut\nday 1/a.mp4,2,61.5,idle\nday 1/a.mp4,62,63,cut\n",
        "\ufeffBench 3\n\nFile;Start (s);End (s);Action\nA.MP4;0,5;2;cut\n;;;\nA.MP4;62;63;Cut\nA.MP4;2;61,5;Idle\n",
        HEAD + "day 1\\a.mp4,0:00.5,0:02,cut\na,00:00:02,1:01.5,空闲\na,1:02,1:03, cut \na,1:02,1:03,cut\n",
    ],
    ids=["clean", "from a spreadsheet", "typed from a player"],
)
def test_a_table_means_the_same_however_it_was_saved(tmp_path, text):
    segments = Segment(0.5, 2, "cut"), Segment(2, 61.5, "idle"), Segment(62, 63, "cut")
    assert read(tmp_path, text) == [Clip(tmp_path / "day 1" / "a.mp4", segments)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no heading row"),
        (HEAD, "lists no segment"),
        (HEAD + "b.mp4,0,1,cut", "Line 2: there is no file “b.mp4”"),
        (HEAD + "a.mp4,2,1,cut", "Line 2: a segment starts"),
        (HEAD + "a.mp4,soon,1,cut", "“soon” under “start”"),
        (HEAD + "a.mp4,0,1,", "name the action"),
        (HEAD + "a.mp4,0,2,cut\na.mp4,1,3,fit", "lines 2 and 3 overlap"),
    ],
)
def test_a_bad_table_is_refused_by_name_and_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"segments\.csv: .*{cause}"):
        read(tmp_path, text)


def test_files_of_joints_may_carry_their_own_labels_and_rate(tmp_path):
    joints = np.ones((100, 5, 3))
    joints[10, 2], joints[20, 3] = np.nan, 0
    np.savez(tmp_path / "run.npz", joints=joints, labels=np.repeat([0, 7, 8, 0], 25), fps=50)
    assert read_clips(tmp_path)[0].segments == (Segment(0.5, 1, "7"), Segment(1, 1.5, "8"))
    joints[5:15, 2] = np.nan
    np.savez(tmp_path / "run.npz", joints=joints, fps=50)
    seen = read_trace(tmp_path / "run.npz").joints[..., -1]
    assert (seen[:20].sum(axis=0) < 20).tolist() == [False, False, True, False, False]


@pytest.mark.parametrize("joints", [np.zeros(5), np.zeros((0, 5, 2)), np.zeros((9, 5, 7)), np.array([{}]), None])
def test_a_file_with_no_usable_joints_is_refused(tmp_path, joints):
    np.savez(path := tmp_path / "run.npz", joints=joints) if joints is not None else (
        path := tmp_path / "run.npz"
    ).touch()
    with pytest.raises(InputError, match=r"run\.npz: "):
        read_trace(path)


def test_an_upload_becomes_a_lighter_clip_that_keeps_its_length_and_its_joints(tmp_path):
    film("simulator:assembly-bench/cut", tmp_path / "a.mp4", 2, fps=12)
    assert convert(tmp_path / "a.mp4", tmp_path / "b.mp4") == describe(tmp_path / "a.mp4")
    before, after = (list(frames_of(tmp_path / name)) for name in ("a.mp4", "b.mp4"))
    assert [frame.time for frame in after] == pytest.approx(np.arange(24) / 12, abs=1e-3)
    assert np.array_equal(before[-1].joints, after[-1].joints)


def take(tmp_path, actions, **fields):
    segments = tuple(Segment(at, at + 1, action) for at, action in enumerate(actions))
    return Take(Clip(tmp_path, segments, **fields), Trace(np.ones((10 * len(actions), 18, 3))))


def test_whole_subjects_are_held_apart_but_never_the_only_one_who_shows_an_action(tmp_path):
    for rare in "12345":
        takes = [take(tmp_path, "abc" if who == rare else "ab", subject=who) for who in "1122334455"]
        learning, scoring = ({each.clip.subject for each in side} for side in hold_apart(takes))
        assert len(scoring) == 1
        assert rare in learning
        assert not learning & scoring


def test_of_a_lone_clip_the_end_is_held_apart(tmp_path):
    (head,), (tail,) = hold_apart([take(tmp_path, "ababababab")])
    assert (len(head.trace), tail.offset_s) == (70, 7)
    assert tail.truth == [Segment(0, 1, "b"), Segment(1, 2, "a"), Segment(2, 3, "b")]
    assert hold_apart([take(tmp_path, "abc")])[1] == []
