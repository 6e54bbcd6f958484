"""What a station's frame costs, and how soon a step is announced: ``python -m benchmarks.action_speed``."""

import tempfile
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from simulator.benches.films import ASSEMBLY_MODEL, film, frame_at
from simulator.benches.lessons import shuffled_source
from simulator.benches.scripts import ASSEMBLY, PIXELS, Script
from vision.actions.clips import Clip
from vision.actions.pose import PoseTracker
from vision.actions.recogniser import Recogniser
from vision.actions.recordings import recognise
from vision.actions.segments import score_segments
from vision.actions.sight import WHOLE, View
from vision.actions.spec import ENCODER_FILE, Recipe
from vision.actions.tools import ToolEncoder
from vision.actions.trainer import train_actions
from vision.training.budget import Budget

FRAMES = 100
PAPER_MS = 320


def frame_costs(folder: Path) -> dict[str, float]:
    recogniser, script = Recogniser(folder), Script.parse(ASSEMBLY.source + PIXELS)
    eyes, encoder = recogniser.eyes(), ToolEncoder(folder / ENCODER_FILE)
    body, hands, spent = PoseTracker(), PoseTracker(hands=True), defaultdict(list)
    for number in range(FRAMES + 1):
        view = View.of(frame := frame_at(script, number / 10), WHOLE)
        clock = [time.process_time()]
        sight = eyes.see(frame, view)
        recogniser.step(sight)
        clock.append(time.process_time())
        joints = body.follow(view.image, frame.time)
        clock.append(time.process_time())
        encoder.encode(view.image, joints)
        clock.append(time.process_time())
        recogniser.step(sight)
        clock.append(time.process_time())
        hands.follow(view.image, frame.time)
        clock.append(time.process_time())
        parts = ("All together", "Pose", "Encoder", "Filter and GRU", "Pose with hands")
        for part, seconds in zip(parts, np.diff(clock), strict=True):
            spent[part].append(seconds)
    return {part: 1000 * float(np.mean(times[1:])) for part, times in spent.items()}  # the first frame loads models


def main() -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        clip, model = Path(name) / "clip.mp4", Path(name) / "model"
        train_actions([Clip(clip, tuple(film(ASSEMBLY.source, clip, 8)))], model, Budget(600), Recipe(steps=2))
        costs = frame_costs(model)
        for part, ms in costs.items():
            print(f"{part:20}{ms:6.1f} ms a frame")
        print(f"The paper takes {PAPER_MS / costs['All together']:.0f} times as long, on a GPU.")
        source = shuffled_source(ASSEMBLY, ASSEMBLY.actions, 90, np.random.default_rng(99))
        for fps, suffix in ((10, PIXELS), (15, ""), (10, ""), (5, ""), (3, "")):
            truth = film(source + suffix, clip, 90, fps, look=6)
            scores = score_segments([(truth, recognise(clip, ASSEMBLY_MODEL))])
            print(
                f"The demo's model, a new worker, {fps} frames/s, joints from {'pose' if suffix else 'the simulator'}: "
                f"F1 {scores['f1']}; announced after {scores['delay_s']} s, nine in ten by {scores['slow_delay_s']} s"
            )


if __name__ == "__main__":
    main()
