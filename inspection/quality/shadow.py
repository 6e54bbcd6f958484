"""The evidence on which a product's model may pass parts by itself."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_noop
from scipy.special import betaincinv

from inspection.quality.models import Product, Record, Verdict
from twin.accounts.audit import Actor, record
from vision.errors import InputError
from vision.inspection.results import GOOD
from vision.inspection.trade_off import Point, trade_off

CONFIDENCE = 0.95
MOST_RECENT = 5000  # of the records that people labelled
DEFECTIVE = ~Q(truth=GOOD) & (Q(verdict=Verdict.FAIL) | Q(concession=True))


@dataclass(frozen=True)
class Escapes:
    """Of the parts that people found defective, how many the models would have passed."""

    defective: int
    escaped: int
    limit: float

    @property
    def rate(self) -> float | None:
        return self.escaped / self.defective if self.defective else None

    @property
    def bound(self) -> float:
        return upper_bound(self.escaped, self.defective)

    @property
    def proven(self) -> bool:
        return self.bound <= self.limit

    @property
    def needed(self) -> int:
        """How many defective parts in all would prove it, if no more escaped."""
        enough = max(self.defective, math.floor(self.escaped / self.limit), 1)
        while upper_bound(self.escaped, enough) > self.limit:
            enough += 1 + enough // 500
        return enough


def upper_bound(events: int, trials: int) -> float:
    """Clopper and Pearson's, one-sided."""
    return 1.0 if events >= trials else float(betaincinv(events + 1, trials - events, CONFIDENCE))


def labelled_by_people(*products: Product) -> QuerySet[Record]:
    """The newest of each product's."""
    records = Record.objects.filter(truth__gt="")
    oldest = records.filter(product=OuterRef("pk")).order_by("-id").values("id")[MOST_RECENT - 1 : MOST_RECENT]
    firsts = dict(Product.objects.filter(pk__in=[each.pk for each in products]).values_list("pk", Subquery(oldest)))
    wanted = Q(product__in=[pk for pk, first in firsts.items() if first is None])
    for pk, first in firsts.items():
        wanted |= Q(product=pk, id__gte=first) if first else Q()
    return records.filter(wanted)


def _evidence(*products: Product) -> QuerySet[Record]:
    """A model that knew no good surface could pass nothing, so its clean sheet says nothing of one that can."""
    return labelled_by_people(*products).filter(anomaly__isnull=False)


def escapes_of(product: Product) -> Escapes:
    return escapes_of_each([product])[product]


def escapes_of_each(products: Sequence[Product]) -> dict[Product, Escapes]:
    """Those that a rule let through, and those that would pass for good at the present anomaly limit.

    A part counts once, and so does a picture, whatever parts it was sent for. One escape among them counts.
    """
    limits = {product.pk: product.max_anomaly for product in products}
    defective: dict[int, list[tuple[int, str]]] = defaultdict(list)
    escaped: dict[int, list[tuple[int, str]]] = defaultdict(list)
    fields = ("product", "part", "digest", "model_verdict", "model_label", "anomaly")
    for pk, part, digest, verdict, label, anomaly in _evidence(*products).filter(DEFECTIVE).values_list(*fields):
        defective[pk].append((part, digest))
        if anomaly <= limits[pk] if label == GOOD else verdict == Verdict.PASS:
            escaped[pk].append((part, digest))
    return {
        each: Escapes(
            _distinct(escaped[each.pk] + defective[each.pk]), _distinct(escaped[each.pk]), each.max_escape_rate
        )
        for each in products
    }


def _distinct(sightings: Iterable[tuple[int, str]]) -> int:
    """How many show neither a part nor a picture that came before."""
    seen: set[int | str] = set()
    count = 0
    for sighting in sightings:
        count += seen.isdisjoint(sighting)
        seen.update(sighting)
    return count


def curve_of(product: Product) -> list[Point]:
    """From the parts that people decided; empty until there are both good and defective ones."""
    good = list(_evidence(product).filter(truth=GOOD).values_list("anomaly", flat=True))
    defective = list(_evidence(product).filter(DEFECTIVE).values_list("anomaly", flat=True))
    return trade_off(good, defective) if good and defective else []  # type: ignore[arg-type]


@transaction.atomic
def set_shadow(product: Product, shadow: bool, actor: Actor) -> None:
    if product.shadow == shadow:
        return
    escapes = escapes_of(product)
    if not (shadow or escapes.proven):
        raise InputError(
            "The escape rate is not yet shown to be within its limit: people have checked %(count)s defective parts,"
            " and it takes %(needed)s.",
            count=escapes.defective,
            needed=escapes.needed,
        )
    product.shadow = shadow
    product.save(update_fields=["shadow"])
    action = gettext_noop("Product put in shadow") if shadow else gettext_noop("Product's shadow ended")
    evidence = {gettext_noop("defective parts passed"): ("", f"{escapes.escaped}/{escapes.defective}")}
    record(actor, action, product, evidence, product.workshop)
