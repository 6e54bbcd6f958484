"""Second opinions. Nothing here imports torch, so a worker answers soon after it starts."""

from functools import lru_cache

from inspection.quality import pictures
from inspection.quality.models import Reason, Record, Verdict
from inspection.quality.opinions import go_without_opinion, take_opinion
from twin.registry.store import folder_of
from twin.registry.versions import live_version
from vision.inspection.central import Central
from vision.inspection.pictures import read_picture
from vision.inspection.results import Result

_central_in = lru_cache(maxsize=2)(Central)


def give(record: int, scores: dict[str, float]) -> None:
    doubt = Record.objects.filter(pk=record, awaits_central=True).select_related("product__workshop").first()
    if doubt is None:
        return
    if (version := live_version(doubt.product.central_slot)) is None:
        go_without_opinion(doubt)
        return
    first = Result(
        verdict=Verdict.REVIEW.value,
        reason=Reason.UNSURE.value,
        label=doubt.model_label,
        confidence=doubt.confidence or 0,
        scores=scores,
        anomaly=doubt.anomaly,
        boxes=doubt.boxes,
        labels=doubt.labels,
        image_size=(doubt.width, doubt.height),
    )
    image = read_picture(pictures.path_of(doubt.picture))
    take_opinion(doubt, _central_in(folder_of(version)).second_opinion(image, first, doubt.product.thresholds), version)
