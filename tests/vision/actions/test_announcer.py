from itertools import pairwise

import numpy as np
import pytest

from vision.actions.announcer import announce
from vision.actions.segments import Segment, score_segments

CLASSES = ("idle", "a", "b")
STEPS = {".": (0.9, 0.05, 0.05), "a": (0.05, 0.9, 0.05), "b": (0.05, 0.05, 0.9), "?": (0.1, 0.45, 0.45)}


def segments(text):
    return announce(np.array([STEPS[letter] for letter in text]), CLASSES, 5)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (".....aaaaabbbbb", [(0, 0.5, "idle", 0.2), (0.5, 1, "a", 0.7), (1, 1.5, "b", 1.2)]),
        ("aaaaabbaaaa.aaa", [(0, 1.5, "a", 0.2)]),
        (".....?????bbbbb", [(0, 0.5, "idle", 0.2), (0.5, 1.5, "b", 1.2)]),
        ("a", [(0, 0.1, "a", 0.1)]),
        ("", []),
    ],
    ids=["changes", "flicker", "an unclear start", "too short to announce", "nothing"],
)
def test_segments_are_clean_and_start_where_the_action_did(steps, expected):
    assert [(each.start, each.end, each.action, each.announced) for each in segments(steps)] == expected


def test_confidence_is_the_mean_probability():
    assert segments(".....?????bbbbb")[1].confidence == pytest.approx(0.675)


@pytest.mark.parametrize("seed", range(20))
def test_segments_tile_the_time_and_later_frames_never_change_what_was_announced(seed):
    rng = np.random.default_rng(seed)
    probabilities = np.repeat(rng.dirichlet([0.3] * 3, 60), rng.integers(1, 9, 60), axis=0)
    whole, early = announce(probabilities, CLASSES, 4), announce(probabilities[:120], CLASSES, 4)
    assert (whole[0].start, whole[-1].end) == (0, pytest.approx(len(probabilities) / 10))
    assert all(a.start < a.end == b.start <= b.announced and a.action != b.action for a, b in pairwise(whole))
    assert early[:-1] == whole[: len(early) - 1]
    last, same = early[-1], whole[len(early) - 1]
    assert (last.start, last.action, last.announced) == (same.start, same.action, same.announced)


def test_a_segment_is_right_when_it_overlaps_its_own_action_by_more_than_half():
    true = [Segment(1, 3, "a"), Segment(3, 5, "b"), Segment(6, 8, "a")]
    found = [Segment(0, 1, "idle"), Segment(1, 4, "a", announced=1.4), Segment(4, 5, "b"), Segment(5, 10, "idle")]
    scores = score_segments([(true, found)])
    assert [scores[name] for name in ("precision", "recall", "f1", "delay_s")] == [0.5, 0.333, 0.4, 0.4]
    assert (scores["frame_accuracy"], scores["per_class"]) == (0.7, {"idle": 1, "a": 0.5, "b": 0.5})
