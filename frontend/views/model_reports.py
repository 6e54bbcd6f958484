"""A version's figures, as its page shows them. A report may come from a user's file, so its shape is checked."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError, model_validator

from twin.registry.kinds import kinds
from twin.registry.models import Version

MOST_FACTS = 60
MOST_LISTED = 12
MOST_CLASSES = 60
SHADES = 4
USUAL_LABELS = {  # of what the training commands write in a report
    "held_out": gettext_lazy("On the data kept apart"),
    "ap50": gettext_lazy("AP50"),
    "ap": gettext_lazy("AP"),
    "accuracy": gettext_lazy("Accuracy"),
    "classes": gettext_lazy("Classes"),
    "pictures": gettext_lazy("Pictures"),
    "learned": gettext_lazy("Learned from"),
    "scored": gettext_lazy("Kept apart"),
    "steps": gettext_lazy("Training steps"),
    "minutes": gettext_lazy("Minutes"),
    "loss": gettext_lazy("Loss"),
    "stopped_by": gettext_lazy("Why it stopped"),
    "device": gettext_lazy("Device"),
}


class Confusion(BaseModel):
    classes: list[str] = Field(min_length=1, max_length=MOST_CLASSES)
    matrix: list[list[NonNegativeInt]]  # a row for each true class

    @model_validator(mode="after")
    def _square(self) -> Self:
        if {len(self.matrix), *map(len, self.matrix)} != {len(self.classes)}:
            raise ValueError
        return self

    @property
    def rows(self) -> list[tuple[str, list[tuple[int, int]]]]:
        """Each count, with a shade for its share of the row."""
        return [
            (name, [(count, -(-count * SHADES // max(1, sum(row)))) for count in row])
            for name, row in zip(self.classes, self.matrix, strict=True)
        ]


class CurvePoint(BaseModel):
    precision: float
    recall: float


@dataclass(frozen=True)
class Comparison:
    label: str
    score: float | None
    rival: float | None

    @property
    def change(self) -> float | None:
        return None if self.score is None or self.rival is None else round(self.score - self.rival, 3)


def labels_of(task: str) -> dict[str, str]:
    own = kinds[task].measures if task in kinds else {}
    return {key: str(own.get(key) or USUAL_LABELS[key]) for key in (*own, *USUAL_LABELS)}


def _in_order(keys: Mapping[str, object], labels: Mapping[str, str]) -> list[str]:
    """PostgreSQL does not keep the order of a JSON object's keys."""
    return [key for key in labels if key in keys] + sorted(keys.keys() - labels.keys())


def comparisons(version: Version) -> list[Comparison]:
    labels = labels_of(version.task)
    ours, theirs = (
        {key: value for key, value in scores.items() if isinstance(value, int | float)}
        for scores in (version.scores, version.rival_scores)
    )
    return [
        Comparison(labels.get(key, key), ours.get(key), theirs.get(key)) for key in _in_order(ours | theirs, labels)
    ]


def facts(values: Mapping[str, Any], task: str) -> list[tuple[str, str]]:
    """The numbers, words and short lists in a JSON object, each with a label."""
    labels = labels_of(task)

    def walk(node: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        for key in _in_order(node, labels):
            value, names = node[key], (*path, labels.get(key, key.replace("_", " ")))
            if isinstance(value, dict):
                yield from walk(value, names) if len(names) < 3 and key != "confusion" else ()
            elif text := _text(value):
                yield " › ".join(names), text

    return list(walk(values, ()))[:MOST_FACTS]


def _text(value: object) -> str:
    match value:
        case bool():
            return _("Yes") if value else _("No")
        case float():
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
        case int() | str():
            return str(value)[:200]
        case list() if len(value) <= MOST_LISTED and not any(isinstance(each, list | dict) for each in value):
            return ", ".join(map(_text, value))
    return ""


def confusion_in(report: Mapping[str, Any]) -> Confusion | None:
    with suppress(ValidationError):
        return Confusion.model_validate(report.get("confusion"))
    return None


def curve_chart(report: Mapping[str, Any]) -> dict[str, object] | None:
    """Precision against recall: the best precision at each recall."""
    with suppress(ValidationError):
        points = TypeAdapter(list[CurvePoint]).validate_python(report.get("curve"))
        if best := dict(sorted((point.recall, point.precision) for point in points if point.recall)):
            line = {"label": _("Precision"), "values": list(best.values()), "strong": True}
            return {"x_label": _("Recall"), "x": list(best), "lines": [line], "shares": True}
    return None
