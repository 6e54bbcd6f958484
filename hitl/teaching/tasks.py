"""Training and scoring a workstation's models, in a worker."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hitl.teaching import lessons
from hitl.teaching.syllabus import bench_of, syllabus_of
from hitl.training.trainers import Session, Trained
from twin.registry.models import Task
from twin.registry.store import folder_of
from twin.registry.versions import live_version
from vision.actions.scoring import evaluate
from vision.actions.segmenter import train_tools as train_segmenter
from vision.actions.spec import Recipe
from vision.actions.trainer import train_actions as train_recogniser
from vision.detection.detector import Detector
from vision.detection.evaluation import average_precision, detect_all, tally
from vision.detection.gestures import train_gestures as train_detector
from vision.errors import InputError
from vision.training.budget import REPORT_FILE

ACTION_SCORES = ("f1", "frame_accuracy", "precision", "recall", "delay_s")


def train_actions(session: Session) -> Trained:
    slot, bench = session.slot, bench_of(session.slot)
    syllabus = syllabus_of(bench)
    uses_own = syllabus.own_encoder and syllabus.variant == "attention"
    encoder = live_version(bench.slot(Task.TOOLS)) if uses_own else None
    lessons.keep_clips_for_testing(slot)
    clips = [lessons.as_lesson(clip) for clip in lessons.marked_clips(slot)]
    doubts = lessons.reviewed_doubts(slot, session.scratch / "doubts")
    recipe = Recipe(
        variant=syllabus.variant,  # type: ignore[arg-type]
        hands=bench.hands,
        encoder=folder_of(encoder) if encoder else None,
        cache=session.scratch / "traces",
    )
    train_recogniser(clips + doubts, session.folder, session.budget, recipe)
    data = {"clips": len(clips), "marks": sum(len(clip.segments) for clip in clips), "doubts": len(doubts)}
    settings: dict[str, object] = {"variant": syllabus.variant, "hands": bench.hands}
    if syllabus.variant == "attention":
        settings["encoder"] = encoder.name if encoder else "ImageNet"
    return Trained(data, settings)


def score_actions(session: Session, folder: Path) -> dict[str, float]:
    if kept := [lessons.as_lesson(clip) for clip in lessons.marked_clips(session.slot).filter(held_out=True)]:
        scores = evaluate(folder, kept, session.scratch / "traces")
    else:
        scores = _own_scores(session, folder)
    return {name: scores[name] for name in ACTION_SCORES if scores.get(name) is not None}


def train_gestures(session: Session) -> Trained:
    dataset = lessons.pictures(session.slot, session.scratch)
    report = train_detector(dataset, session.folder, session.budget)
    return Trained({"pictures": len(dataset.samples)}, {"min_score": report["min_score"]})


def score_gestures(session: Session, folder: Path) -> dict[str, float]:
    dataset, detector = lessons.pictures(session.slot, session.scratch), Detector(folder)
    names = list(dict.fromkeys([*detector.spec.classes, *dataset.classes]))
    as_the_model_counts = np.array([names.index(name) for name in dataset.classes], int)
    test = [
        replace(sample, class_ids=as_the_model_counts[sample.class_ids])
        for sample in dataset.samples
        if sample.path.parent.name == lessons.TEST
    ]
    if not any(len(sample.xyxy) for sample in test):
        return {}
    found = detect_all(detector, test)
    counted = tally(test, found, detector.spec.min_score)
    return {"ap50": average_precision(test, found)["ap50"], "precision": counted.precision, "recall": counted.recall}


def train_tools(session: Session) -> Trained:
    dataset = lessons.pictures(session.slot, session.scratch)
    if not any(sample.outlines for sample in dataset.samples):
        raise InputError("The pictures have boxes but no outlines. Draw the tools as polygons.")
    pictures = [replace(sample, held_out=sample.path.parent.name == lessons.TEST) for sample in dataset.samples]
    train_segmenter(replace(dataset, samples=pictures), session.folder, session.budget)
    return Trained({"pictures": len(pictures)})


def score_tools(session: Session, folder: Path) -> dict[str, float]:
    scores = _own_scores(session, folder)
    return {"mean_iou": scores["mean_iou"]} if scores else {}


def _own_scores(session: Session, folder: Path) -> dict[str, Any]:
    """What the trainer measured on a part that it had not learned from. No other model can be scored on that."""
    if not session.run.trains or folder == session.live_folder:
        return {}
    return json.loads((folder / REPORT_FILE).read_bytes()).get("held_out") or {}
