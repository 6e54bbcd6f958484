"""The two tiers' models, as the registry and the training runs know them."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from hitl.training.judging import Judgement, Scores, no_worse
from hitl.training.trainers import Trainer
from inspection.quality.classes import title_of
from inspection.quality.models import Product, Record
from inspection.quality.products import product_names
from inspection.quality.shadow import labelled_by_people
from inspection.quality.teaching import obstacle
from twin.accounts.roles import Role
from twin.registry.kinds import Kind
from twin.registry.models import Task, Version
from vision.inspection.central import Central
from vision.inspection.inspector import Inspector
from vision.inspection.spec import SHIPPED_DEFECTS_MODEL

TOLERANCES = {"defects_caught": 0.0, "accuracy": 0.02, "decided": 0.1}
MEASURES = {
    "accuracy": _("Accuracy"),
    "defects_caught": _("Defective pictures not passed"),
    "good_passed": _("Good pictures passed"),
    "decided": _("Decided without a person"),
    "auroc": _("Good against defective (AUROC)"),
    "scored": _("Pictures kept apart"),
    "passes_alone": _("Passes parts by itself"),
    "learned": _("Pictures learned from"),
    "classes": _("Classes"),
    "fine": _("Keen on good surface"),
    "boxes": _("Learned where defects are"),
    "went_without": _("Went without"),
}


def judge_edge(candidate: Scores, live: Scores | None) -> Judgement:
    """A few examples leave none to keep apart. Such a model goes live only where people check all that it passes."""
    shared = {name: slack for name, slack in TOLERANCES.items() if name in candidate and name in (live or {})}
    if shared:
        return no_worse(**shared)(candidate, live)
    if candidate.get("passes_alone", 1):
        return no_worse(**TOLERANCES)(candidate, live or {})
    return Judgement(True, gettext_noop("Too few pictures were kept apart to compare it, but it passes no part alone."))


def confusion_at_work(version: Version, product: Product) -> dict[str, Any] | None:
    """What the model said of the pictures that people went on to label."""
    by, said = ("central_version", "central_label") if version.task == Task.CENTRAL else ("version", "model_label")
    pairs = labelled_by_people(product).values_list(by, "truth", said).annotate(Count("id"))
    counts = {(truth, label): count for pk, truth, label, count in pairs if pk == version.pk}
    classes = sorted({name for pair in counts for name in pair})
    matrix = [[counts.get((truth, label), 0) for label in classes] for truth in classes]
    return {"confusion": {"classes": list(map(title_of, classes)), "matrix": matrix}} if counts else None


def panel_of(version: Version) -> Mapping[str, object]:
    product = version.workshop.products.filter(slug=version.subject).first()
    return {
        "at_work": confusion_at_work(version, product) if product else None,
        "passes": Record.objects.filter(passed_by=version).count(),
    }


def _kind(task: Task, **own: Any) -> Kind:
    panel = "quality/model_panel.html"
    return Kind(
        task, Role.QUALITY, subjects=product_names, measures=MEASURES, panel=panel, panel_context=panel_of, **own
    )


KINDS = (_kind(Task.DEFECTS, check=Inspector, shipped=SHIPPED_DEFECTS_MODEL), _kind(Task.CENTRAL, check=Central))
TASKS = "inspection.quality.tasks.training"
TRAINERS = (
    Trainer(Task.DEFECTS, f"{TASKS}.train_edge", f"{TASKS}.score", judge_edge, minutes=20, obstacle=obstacle),
    Trainer(Task.CENTRAL, f"{TASKS}.train_centre", f"{TASKS}.score", no_worse(accuracy=0.01), 60, obstacle=obstacle),
)
