"""A version's report, in the form that its page draws. An imported model's may hold anything, or nothing."""

from pydantic import BaseModel, ValidationError

from twin.registry.models import Version

MOST_TIMELINES = 12


class Stretch(BaseModel):
    start: float
    end: float
    action: str
    confidence: float | None = None


class Comparison(BaseModel):
    name: str
    start: float
    end: float
    truth: list[Stretch]
    predicted: list[Stretch]


class HeldOut(BaseModel):
    timelines: list[Comparison] = []
    per_class: dict[str, float | None] = {}
    iou: dict[str, float | None] = {}


class Report(BaseModel):
    held_out: HeldOut | None = None
    person_found: float | None = None


def results(version: Version) -> dict[str, object]:
    try:
        report = Report.model_validate(version.report)
    except ValidationError:
        report = Report()
    held_out = report.held_out or HeldOut()
    return {
        "comparisons": [each.model_dump() for each in held_out.timelines[:MOST_TIMELINES]],
        "by_class": {name: value for name, value in (held_out.per_class or held_out.iou).items() if value is not None},
        "person_found": report.person_found,
    }
