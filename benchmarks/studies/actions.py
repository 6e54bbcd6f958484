"""How well actions are recognised: ``python -m benchmarks.studies.actions [ucf] [ixmas] [ha4m] [bench]``.

Every clip is scored once, by a model that saw nothing of its subject. The first run reads the videos, and keeps
their features in the user's cache folder.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import cv2
import numpy as np

from benchmarks.data import DATA
from simulator.benches.films import film
from simulator.benches.lessons import shuffled_source
from simulator.benches.scripts import ASSEMBLY, PIXELS
from vision.actions.announcer import announce
from vision.actions.clips import Clip, read_clips
from vision.actions.films import Reel, describe, frames_of
from vision.actions.scoring import predict
from vision.actions.segments import Segment, actions_by_step, score_segments
from vision.actions.spec import ActionSpec, Recipe, Variant
from vision.actions.trainer import EVIDENCES, train_actions
from vision.downloads.places import cache_folder
from vision.training.budget import Budget

ACTIONS = DATA / "actions"
FOLDS = 3
TWINS = ("fit-screw", "tighten")

Fold = tuple[list[Clip], list[Clip]]  # to learn from, and to score


def by_subject(clips: list[Clip]) -> Iterator[Fold]:
    subjects = sorted({clip.subject or clip.path.name for clip in clips})
    for apart in np.array_split(subjects, FOLDS):
        scored = [clip for clip in clips if (clip.subject or clip.path.name) in apart]
        yield [clip for clip in clips if clip not in scored], scored


def joined(clips: list[Clip], path: Path) -> Clip:
    """One video of them all, with no action twice in a row, as no one could tell where the second starts."""
    rng, waiting, reel, segments = random.Random(0), list(clips), Reel(), [Segment(0, 0, "")]
    while waiting:
        actions = [clip.segments[0].action for clip in waiting]
        others = [number for number, action in enumerate(actions) if action != segments[-1].action]
        pressing = [number for number in others if 2 * actions.count(actions[number]) > len(waiting)]
        clip, start = waiting.pop(rng.choice(pressing or others)), segments[-1].end
        for frame in frames_of(clip.path):
            reel.add(replace(frame, time=start + frame.time))
        segments.append(Segment(start, start + describe(clip.path).duration_s, clip.segments[0].action))
    with path.open("wb") as file:
        reel.write(file)
    return Clip(path, tuple(segments[1:]))


def ucf(scratch: Path) -> Iterator[Fold]:
    for number, (learning, scored) in enumerate(by_subject(read_clips(ACTIONS / "ucf"))):
        yield learning, [joined(scored, scratch / f"joined-{number}.mp4")]


def bench(scratch: Path) -> Iterator[Fold]:
    """Only the two actions that differ by their tool. The pose model reads the joints, and the scored worker is new."""
    rng, clips = np.random.default_rng(0), []
    for look, seconds in enumerate((30, 30, 30, 90)):
        source = shuffled_source(ASSEMBLY, TWINS, seconds, rng).replace(",", ",idle:1,") + PIXELS
        clips.append(Clip(path := scratch / f"worker-{look}.mp4", tuple(film(source, path, seconds, look=look))))
    yield clips[:-1], clips[-1:]


SETS: dict[str, tuple[Callable[[Path], Iterator[Fold]], Sequence[Variant]]] = {
    "ucf": (ucf, get_args(Variant)),
    "ixmas": (lambda _: by_subject(read_clips(ACTIONS / "ixmas")), get_args(Variant)),
    "ha4m": (lambda _: by_subject(read_clips(ACTIONS / "ha4m")), ["gru"]),
    "bench": (bench, ["attention", "gru"]),
}


def measure(folds: list[Fold], variant: Variant, scratch: Path) -> None:
    cache, chosen, prompt, unsmoothed, folds_f1 = cache_folder() / "benchmark-traces", [], [], [], []
    for learning, scored in folds:
        train_actions(learning, scratch / "model", Budget(3600), Recipe(variant, cache=cache))
        spec, fold = ActionSpec.read(scratch / "model"), []
        for take, probabilities in zip(*predict(scratch / "model", scored, cache), strict=True):
            fold.append((take.truth, announce(probabilities, spec.classes, spec.evidence)))
            prompt.append((take.truth, announce(probabilities, spec.classes, min(EVIDENCES))))
            likeliest = np.array(spec.classes)[probabilities.argmax(axis=1)]
            unsmoothed += list(likeliest == actions_by_step(take.truth, len(likeliest)))
        chosen += fold
        folds_f1.append(f"{score_segments(fold)['f1']:.2f} at {spec.evidence:g}")
    print(f"{variant}: each step's likeliest action is right in {np.mean(unsmoothed):.3f}; F1 and evidence {folds_f1}")
    print(f"  {score_segments(chosen)}")
    least = score_segments(prompt)
    print(f"  with the least evidence: F1 {least['f1']}, delay {least['delay_s']} s", flush=True)


def main() -> None:
    cv2.setNumThreads(1)
    for name in sys.argv[1:] or SETS:
        print(f"### {name}")
        make_folds, variants = SETS[name]
        with tempfile.TemporaryDirectory() as scratch:
            folds = list(make_folds(Path(scratch)))
            for variant in variants:
                measure(folds, variant, Path(scratch))


if __name__ == "__main__":
    main()
