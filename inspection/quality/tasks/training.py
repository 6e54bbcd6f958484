"""Training and scoring both tiers' models on a product's library."""

from collections import Counter
from pathlib import Path

from hitl.review.models import Labelled, Sample
from hitl.training.trainers import Session, Trained
from inspection.quality.teaching import class_of, learnable
from twin.registry.models import Task
from vision.errors import InputError
from vision.inspection.evaluation import evaluate
from vision.inspection.examples import Example
from vision.inspection.results import GOOD
from vision.inspection.spec import FINE_FILE, InspectionSpec
from vision.inspection.training.backbones import DINO, write_fine_network
from vision.inspection.training.boxes import train_boxes
from vision.inspection.training.central import train_central
from vision.inspection.training.edge import train_defects

APART_EVERY = 5


def train_edge(session: Session) -> Trained:
    examples, start = _examples(session, "learn"), session.live_folder
    folder, budget = session.folder, session.budget
    boxes = session.options.get("boxes") and train_boxes(examples, folder, budget, start, budget.left_s / 2)
    missing = {}
    if session.options.get("fine") and any(example.label == GOOD for example in examples):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            write_fine_network(folder / FINE_FILE)
        except InputError:  # with no network; the version's page says how to get it
            missing = {"went_without": DINO}
    report = train_defects(examples, folder, budget, start_from=start)
    settings = {"boxes": bool(boxes), "fine": report["fine"], **missing}
    return Trained({"learned": len(examples), "classes": len(report["classes"])}, settings)


def train_centre(session: Session) -> Trained:
    examples = _examples(session, "learn")
    report = train_central(examples, session.folder, session.budget)
    return Trained({"learned": len(examples), "classes": len(report["classes"])})


def score(session: Session, folder: Path) -> dict[str, float]:
    product, examples = session.slot.workshop.products.get(slug=session.slot.subject), _examples(session, "score")
    scores: dict[str, float | None] = {"scored": len(examples)}
    if examples:
        found = evaluate(folder, examples, product.thresholds)
        scores |= {name: found[name] for name in ("accuracy", "good_passed", "auroc")}
        opposites = {"defects_caught": found["defects_passed"], "decided": found["reviewed"]}
        if GOOD not in InspectionSpec.read(folder).classes:  # passing nothing is no record for the next one to beat
            del opposites["defects_caught"]
        scores |= {name: 1 - share for name, share in opposites.items() if share is not None}
    elif session.slot.task == Task.DEFECTS:
        scores["passes_alone"] = not product.shadow
    return {name: float(value) for name, value in scores.items() if value is not None}


def _split(session: Session) -> dict[str, list[int]]:
    """After a class's first five, every fifth that a person labelled is kept apart, in every run alike."""
    split: dict[str, list[int]] = {"learn": [], "score": []}
    seen: Counter[str] = Counter()
    rows = list(
        learnable(session.slot).order_by("id").values_list("pk", "label", "class_names", "labelled", "held_out")
    )
    for pk, label, names, labelled, held_out in rows:
        if name := class_of(label, names):
            checked = labelled != Labelled.MODEL
            apart = checked and (held_out or (seen[name] > 0 and seen[name] % APART_EVERY == 0))
            split["score" if apart else "learn"].append(pk)
            seen[name] += checked
    return split


def _examples(session: Session, part: str) -> list[Example]:
    chosen = set(session.remember("split", lambda: _split(session))[part])
    return [_example(sample) for sample in learnable(session.slot).iterator() if sample.pk in chosen]


def _example(sample: Sample) -> Example:
    label = class_of(sample.label, sample.class_names)
    shapes = [shape for shape in sample.shapes if not shape.negative and label != GOOD]
    return Example(sample.path, label, tuple((shape.label or label, shape.box) for shape in shapes))
