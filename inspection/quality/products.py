"""Adding, changing and removing products."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext_noop

from hitl.review import samples
from inspection.quality import shadow
from inspection.quality.models import Product, Route, Rule, Tally, Verdict
from twin.accounts.audit import Actor, record
from twin.layout.models import Workshop
from twin.plan.shapes import unused_slug
from twin.registry import versions
from vision.errors import InputError

MOST_RULES = 100
SETTINGS = {
    "name": gettext_noop("name"),
    "mm_per_px": gettext_noop("millimetres a pixel"),
    "min_confidence": gettext_noop("least confidence"),
    "max_anomaly": gettext_noop("anomaly limit"),
    "deadline_s": gettext_noop("deadline"),
    "fail_route": gettext_noop("route of other failures"),
    "audit_share": gettext_noop("share of passes reviewed"),
    "max_escape_rate": gettext_noop("highest escape rate"),
    "trust_failures": gettext_noop("failures stand in shadow"),
}


def product_names(workshop: Workshop) -> dict[str, str]:
    return dict(workshop.products.values_list("slug", "name"))


def find_product(workshop: Workshop, name: str) -> Product:
    """By its slug or its name. A workshop's only product need not be named."""
    products = list(workshop.products.all())
    if not products:
        raise InputError("This workshop has no product yet. Add one under Quality, Products.")
    found = [each for each in products if each.slug == name]
    found = found or [each for each in products if name.casefold() in ("", each.name.casefold(), each.slug)]
    if len(found) != 1:
        slugs = ", ".join(each.slug for each in products[:20])
        raise InputError("Name one of these products, not “%(name)s”: %(names)s.", name=name[:100], names=slugs)
    return found[0]


@transaction.atomic
def create_product(workshop: Workshop, name: str, actor: Actor, **fields: Any) -> Product:
    _check_name(workshop, name)
    slug = unused_slug(slugify(name)[:44] or "product", product_names(workshop))
    product = workshop.products.create(**{"slug": slug, "name": name} | fields)
    record(actor, gettext_noop("Product added"), product, workshop=workshop)
    return product


@transaction.atomic
def change_product(product: Product, fields: Mapping[str, Any], actor: Actor) -> Product:
    """Looser limits that the evidence does not bear put it back in shadow."""
    before = Product.objects.select_for_update(no_key=True).get(pk=product.pk)
    product = Product.objects.get(pk=product.pk)
    for name, value in fields.items():
        setattr(product, name, value)
    if product.name.casefold() != before.name.casefold():
        _check_name(product.workshop, product.name)
    product.save()
    changes = {words: (getattr(before, name), getattr(product, name)) for name, words in SETTINGS.items()}
    record(actor, gettext_noop("Product changed"), product, changes, product.workshop)
    looser = product.max_anomaly > before.max_anomaly or product.min_confidence < before.min_confidence
    if looser and not product.shadow and not shadow.escapes_of(product).proven:
        shadow.set_shadow(product, True, None)
    return product


@transaction.atomic
def set_rules(product: Product, rows: Sequence[Mapping[str, Any]], actor: Actor) -> None:
    rules = [Rule(product=product, **row) for row in rows]
    if len(rules) > MOST_RULES:
        raise InputError("A product can have at most %(limit)s rules.", limit=MOST_RULES)
    if len({(rule.label, rule.up_to_mm) for rule in rules}) < len(rules):
        raise InputError("Two rules are for the same class and size.")
    if any((rule.verdict == Verdict.PASS) != (rule.route == Route.NEXT) for rule in rules):
        raise InputError("A part goes on to its next operation when it passes, and only then.")
    if any(rule.verdict == Verdict.PASS and not (rule.label or rule.up_to_mm) for rule in rules):
        raise InputError("A rule that passes a defect needs a class or a size.")
    before = list(map(str, product.rules.all()))
    product.rules.all().delete()
    Rule.objects.bulk_create(rules)
    changes = {gettext_noop("rules"): (before, list(map(str, product.rules.all())))}
    record(actor, gettext_noop("Product changed"), product, changes, product.workshop)


@transaction.atomic
def remove_product(product: Product, actor: Actor) -> None:
    if Tally.objects.filter(workshop=product.workshop, product=product).exists():
        raise InputError("“%(name)s” has quality records, which are never erased.", name=product.name)
    record(actor, gettext_noop("Product removed"), product, workshop=product.workshop)
    samples.remove_slot(product.slot)
    for slot in (product.slot, product.central_slot):
        versions.remove_slot(slot)
    product.stations.all().delete()
    product.delete()


def _check_name(workshop: Workshop, name: str) -> None:
    if name.casefold() in map(str.casefold, product_names(workshop).values()):
        raise InputError("There is already a product called “%(name)s”.", name=name)
