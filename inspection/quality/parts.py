"""Finding the part that a picture is of, and keeping its standing in step with its records."""

from django.utils import timezone

from inspection.quality.models import Batch, Certificate, Part, Product, Record, Standing


def lock(product: Product) -> None:
    Product.objects.select_for_update(no_key=True).values_list("pk").get(pk=product.pk)


def batch_of(product: Product, code: str) -> Batch:
    return Batch.objects.get_or_create(product=product, folded=code.casefold(), defaults={"code": code})[0]


def part_of(product: Product, code: str, batch: str, running_batch: str = "") -> Part:
    """With no batch named, a listed part that is still to be inspected comes before the station's running batch."""
    namesakes = product.parts.filter(folded=code.casefold()).select_related("batch").order_by("-id")
    if batch:
        found = namesakes.filter(batch__folded=batch.casefold()).first()
    else:
        recent = list(namesakes[:100])
        listed = [part for part in recent if part.standing == Standing.MISSING]
        running = [part for part in listed if part.batch and part.batch.folded == running_batch.casefold()]
        if running_batch and not listed:
            return part_of(product, code, running_batch)
        found = next(iter(running or listed[::-1] or recent), None)
    return found or product.parts.create(
        code=code, folded=code.casefold(), batch=batch_of(product, batch) if batch else None
    )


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
    part.save(update_fields=["standing"])


def supersede_certificate(batch_id: int | None, part: str = "") -> None:
    if batch_id:
        in_force = Certificate.objects.filter(batch=batch_id, superseded=None)
        in_force.update(superseded=timezone.now(), changed_part=part)
