"""Finding the part that a picture is of, and keeping its standing in step with its records."""

from django.db import connection
from django.utils import timezone

from inspection.quality.models import Batch, Certificate, Part, Product, Record, Standing

MOST_NAMESAKES = 100  # ids may start again in every batch


def lock(product: Product) -> None:
    if connection.features.has_select_for_update:  # on SQLite a transaction has the whole database already
        Product.objects.select_for_update(no_key=True).values_list("pk").get(pk=product.pk)


def batch_of(product: Product, code: str) -> Batch:
    return Batch.objects.get_or_create(product=product, folded=code.casefold(), defaults={"code": code})[0]


def part_of(product: Product, code: str, batch: str, running_batch: str = "") -> Part:
    """With no batch named: the running batch's own part, or else a listed one that is still to be inspected.

    Failing both, it joins the running batch. A new part is not saved yet.
    """
    namesakes = list(product.parts.filter(folded=code.casefold()).order_by("-id")[: 1 if batch else MOST_NAMESAKES])
    if namesakes and not batch:
        running = product.parts.filter(folded=code.casefold(), batch__folded=running_batch.casefold())
        if running_batch and (own := running.first()):
            return own
        if listed := [part for part in namesakes if part.standing == Standing.MISSING]:
            return listed[-1]
    owner = batch_of(product, batch or running_batch) if batch or running_batch else None
    found = namesakes[0] if namesakes else None
    if found and owner:
        found = product.parts.filter(folded=code.casefold(), batch=owner).first()
    return found or Part(product=product, batch=owner, code=code, folded=code.casefold())


def standing_of(record: Record) -> str:
    return Standing.CONCESSION if record.concession else record.verdict


def gravest(*standings: str) -> str:
    return max((Standing.MISSING.value, *standings), key=Standing.values.index)


def restand(part: Part) -> None:
    """A part is as good as the worst of its pictures."""
    outcomes = part.records.filter(replaced=False).values_list("verdict", "concession").distinct()
    set_standing(part, gravest(*(Standing.CONCESSION if conceded else verdict for verdict, conceded in outcomes)))


def set_standing(part: Part, standing: str) -> None:
    part.standing = standing
    part.save(update_fields=["standing"] if part.pk else None)


def supersede_certificate(batch_id: int | None, part: str = "") -> None:
    if batch_id:
        in_force = Certificate.objects.filter(batch=batch_id, superseded=None)
        in_force.update(superseded=timezone.now(), changed_part=part)
