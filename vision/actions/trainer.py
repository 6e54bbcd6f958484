"""From marked clips to an action model's folder with its report."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vision.actions.absence import longest_absence_s
from vision.actions.clips import Clip
from vision.actions.encoders import imagenet_encoder
from vision.actions.fitting import fit, new_network, probabilities_of
from vision.actions.holdout import hold_apart
from vision.actions.network import write_network
from vision.actions.scoring import Take, judge
from vision.actions.segments import IDLE, actions_by_step
from vision.actions.spec import ENCODER_FILE, STEP_S, ActionSpec, Recipe
from vision.actions.streams import Lesson
from vision.actions.tracing import Tracing
from vision.arrays import Floats
from vision.errors import InputError
from vision.training.budget import REPORT_FILE, Budget

MAX_CLASSES = 200
READING_SHARE = 0.55  # of the time, at most
WRAP_UP_S = 6  # kept back for export and scoring
FIRST_STAGE_SHARE = 0.55  # of training, before the scored clips are learned too
LEAST_STEPS, MOST_STEPS, STEPS_A_MINUTE = 600, 8000, 60  # the last for each minute of clips
EVIDENCES = (3.0, 4.0, 5.0, 6.5, 8.0, 12.0)
PROMPT_S = 0.5  # announcing later than this costs an evidence level
COST_A_SECOND = 0.25


def train_actions(clips: Sequence[Clip], folder: Path, budget: Budget, recipe: Recipe | None = None) -> dict[str, Any]:
    """Train, or resume from the folder's checkpoints, and give the report."""
    recipe, began_with_s = recipe or Recipe(), budget.left_s
    classes = _classes(clips)
    budget.report("reading")
    encoder = None
    if recipe.variant == "attention" and any(clip.is_video for clip in clips):
        encoder = recipe.encoder / ENCODER_FILE if recipe.encoder else imagenet_encoder()
    tracing = Tracing(encoder, hands=recipe.hands, cache=recipe.cache)
    folder.mkdir(parents=True, exist_ok=True)
    traces = tracing.run(clips, budget, max(5.0, READING_SHARE * (budget.left_s - WRAP_UP_S)))
    takes = [Take(*each) for each in traces.items()]
    learning, scoring = hold_apart(takes)
    spec = _spec(learning, takes, classes, recipe, has_tools=encoder is not None)

    minutes = sum(len(take.trace) for take in takes) * STEP_S / 60
    steps = int(min(recipe.steps or np.clip(STEPS_A_MINUTE * minutes, LEAST_STEPS, MOST_STEPS), budget.most_steps))
    learns_all = bool(scoring) and not any(clip.held_out for clip in clips)
    share = FIRST_STAGE_SHARE if learns_all else 1.0
    checkpoints = [folder / f"checkpoint-{stage}.safetensors" for stage in (1, 2)]
    lessons = _lessons(learning, classes)
    network = new_network(spec, lessons, tracing.tool_channels)
    seconds = share * (budget.left_s - WRAP_UP_S)
    network, progress = fit(network, lessons, checkpoints[0], budget, seconds, max(1, round(share * steps)))
    steps_made, held_out = progress.step, None
    if scoring:
        budget.report("scoring", steps_made)
        spec, held_out = _best_evidence(scoring, [probabilities_of(network, take.trace) for take in scoring], spec)
    if learns_all:
        seconds, rest = budget.left_s - WRAP_UP_S, max(1, round((1 - share) * steps))
        network, progress = fit(network, _lessons(takes, classes), checkpoints[1], budget, seconds, rest)
        steps_made += progress.step

    budget.report("scoring", steps_made)
    write_network(network, folder)
    if encoder:
        (folder / ENCODER_FILE).write_bytes(encoder.read_bytes())
    spec.write(folder)
    report = {
        "variant": spec.variant,
        "classes": list(classes),
        "clips": {
            "learned": len(takes if learns_all else learning),
            "scored": len(scoring),
            "left_out_for_time": len(set(clips)) - len(takes),
        },
        "frames_a_second": round(tracing.frames / tracing.steps / STEP_S, 1) if tracing.steps else None,
        "person_found": round(float(np.concatenate([take.trace.person for take in takes]).mean()), 3),
        "steps": steps_made,
        "minutes": round((began_with_s - budget.left_s) / 60, 1),
        "loss": round(progress.loss, 3),
        "evidence": spec.evidence,
        "held_out": held_out,
    }
    (folder / REPORT_FILE).write_text(json.dumps(report, indent=1, ensure_ascii=False), "utf-8")
    for checkpoint in checkpoints:
        checkpoint.unlink(missing_ok=True)
    return report


def _classes(clips: Sequence[Clip]) -> tuple[str, ...]:
    actions = {segment.action for clip in clips if not clip.held_out for segment in clip.segments} - {IDLE}
    if not 0 < len(actions) < MAX_CLASSES:
        raise InputError("The clips to learn from must show from 1 to %(most)s actions.", most=MAX_CLASSES - 1)
    return IDLE, *sorted(actions)


def _lessons(takes: Sequence[Take], classes: tuple[str, ...]) -> list[Lesson]:
    numbers = {name: number for number, name in enumerate(classes)}
    return [
        Lesson(take.trace, np.array([numbers[name] for name in actions_by_step(take.truth, len(take.trace))]))
        for take in takes
    ]


def _spec(
    learning: Sequence[Take], takes: Sequence[Take], classes: tuple[str, ...], recipe: Recipe, *, has_tools: bool
) -> ActionSpec:
    if not learning:
        raise InputError("There was no time to read the clips. Allow more minutes.")
    first = takes[0].trace
    for take in takes:
        if (take.trace.from_video, take.trace.joints.shape[1:]) != (first.from_video, first.joints.shape[1:]):
            raise InputError(
                "%(file)s: its joints are not of the same kind as those of %(other)s.",
                file=take.clip.path,
                other=takes[0].clip.path.name,
            )
    work = [trace.person[labels > 0] for trace, labels in _lessons(learning, classes)]
    if not any(seen.any() for seen in work) and not has_tools:
        raise InputError("No joints could be read in the marked segments. Check the camera's view.")
    return ActionSpec(
        variant="gru" if recipe.variant == "attention" and not has_tools else recipe.variant,
        classes=classes,
        joints=first.joints.shape[1],
        dimensions=first.joints.shape[2] - 1,
        from_video=first.from_video,
        hands=recipe.hands and first.from_video,
        absent_s=longest_absence_s((~seen for seen in work), sum(map(len, work))),
        idle_is_marked=any(segment.action == IDLE for take in takes for segment in take.clip.segments),
    )


def _best_evidence(
    takes: Sequence[Take], probabilities: Sequence[Floats], spec: ActionSpec
) -> tuple[ActionSpec, dict[str, Any]]:
    """More evidence gives cleaner segments and later news. Of equal levels, the one nearest to the usual wins."""

    def worth(scores: dict[str, Any]) -> float:
        late_s = max(0.0, (scores["delay_s"] or 0) - PROMPT_S)
        return round(float(scores["f1"] + scores["frame_accuracy"] - COST_A_SECOND * late_s), 2)

    levels = sorted(EVIDENCES, key=lambda level: abs(level - spec.evidence))
    specs = [spec.model_copy(update={"evidence": level}) for level in levels]
    return max(((each, judge(takes, probabilities, each)) for each in specs), key=lambda pair: worth(pair[1]))
