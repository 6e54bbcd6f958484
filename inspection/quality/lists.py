"""Lists of the parts and batches that are to be inspected, from CSV or Excel."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.utils.translation import gettext_noop

from inspection.quality import codes, parts
from inspection.quality.models import Batch, Part, Product
from inspection.quality.products import find_product
from twin.accounts.audit import Actor, record
from twin.layout.models import Workshop
from vision.errors import InputError
from vision.tables import Row, read_table

COLUMNS = {
    "part": ("part id", "part no", "part number", "serial", "serial no", "serial number", "工件", "工件号", "序列号"),
    "batch": (
        "batch id",
        "batch no",
        "batch number",
        "batch or coil",
        "coil",
        "coil no",
        "lot",
        "批次",
        "批号",
        "卷号",
    ),
    "product": ("product name", "产品"),
    "quantity": ("qty", "planned", "数量"),
}
TOTALS = {"total", "totals", "sum", "合计", "总计"}  # a last row that says so is no part
AT_ONCE = 500  # parts in one transaction, so that an alarm never waits long for the database
MOST_PLANNED = 10_000_000


@dataclass
class Imported:
    batches: int = 0
    parts: int = 0
    known: int = 0  # parts that were there already


@dataclass
class Listed:
    code: str
    planned: int | None
    parts: dict[str, str]  # by folded code


def import_list(workshop: Workshop, data: bytes, name: str, product: str, actor: Actor) -> Imported:
    """All of the file is checked before any of it is stored. Importing it again adds nothing."""
    try:
        listed = _read(workshop, read_table(data, COLUMNS, ["batch"]), product)
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=name, cause=error) from error
    imported = Imported()
    for owner, batches in listed.items():
        for each in batches.values():
            _store(owner, each, imported)
    changes = {gettext_noop("batches"): (0, imported.batches), gettext_noop("parts"): (0, imported.parts)}
    record(actor, gettext_noop("Parts imported"), codes.printable(name), changes, workshop)
    return imported


def _read(workshop: Workshop, rows: list[Row], default: str) -> dict[Product, dict[str, Listed]]:
    if not rows:
        raise InputError("There are no rows under its heading.")
    listed: dict[Product, dict[str, Listed]] = defaultdict(dict)
    products: dict[str, Product] = {}
    if TOTALS & {rows[-1].text(column).casefold().rstrip(":：") for column in COLUMNS}:
        rows = rows[:-1]
    for row in rows:
        try:
            name = row.text("product") or default
            if name not in products:
                products[name] = find_product(workshop, name)
            batch, part = _code(row, "batch"), _code(row, "part")
            if not batch:
                raise InputError("It names no batch.")
            each = listed[products[name]].setdefault(batch.casefold(), Listed(batch, None, {}))
            if part:
                each.parts.setdefault(part.casefold(), part)
            elif row.text("quantity"):
                each.planned = _quantity(row.text("quantity"))
            else:
                raise InputError("It has nothing under “part” or “quantity”.")
        except InputError as error:
            raise InputError("Line %(line)s: %(cause)s", line=row.line, cause=error) from error
    return listed


def _code(row: Row, column: str) -> str:
    code = codes.checked(row.text(column))
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", code):
        raise InputError("Excel has shortened an id to “%(value)s”. Format its column as text.", value=code)
    return code


def _quantity(text: str) -> int:
    """A count is whole, so a mark before three digits can only part the thousands."""
    found = re.fullmatch(r"(\d{1,9}|\d{1,3}(?:[,. '\u00a0\u202f]\d{3}){1,2})(?:[.,]00?)?", text)
    if not found or not 0 < (count := int(re.sub(r"\D", "", found[1]))) <= MOST_PLANNED:
        raise InputError("“%(value)s” is not a number of parts.", value=text[:50])
    return count


def _store(product: Product, listed: Listed, imported: Imported) -> None:
    with transaction.atomic():
        parts.lock(product)
        imported.batches += not product.batches.filter(folded=listed.code.casefold()).exists()
        batch = parts.batch_of(product, listed.code)
        if listed.planned:
            set_planned(batch, listed.planned)
    rest = iter(listed.parts.items())
    while some := dict(islice(rest, AT_ONCE)):
        _add_parts(batch, some, imported)


@transaction.atomic
def _add_parts(batch: Batch, wanted: dict[str, str], imported: Imported) -> None:
    """A part that was inspected before it had a batch joins this one."""
    product = batch.product
    parts.lock(product)
    namesakes = product.parts.filter(folded__in=wanted)
    there = {folded for folded, its_batch in namesakes.values_list("folded", "batch") if its_batch == batch.pk}
    strays = {part.folded: part for part in namesakes.filter(batch=None) if part.folded not in there}
    for part in strays.values():
        part.batch = batch
        part.save(update_fields=["batch"])
        for each in part.records.only("name", "part"):
            part.records.filter(pk=each.pk).update(words=codes.words_of(part.code, batch.code, each.name))
    new = [folded for folded in wanted if folded not in there and folded not in strays]
    Part.objects.bulk_create(Part(product=product, batch=batch, code=wanted[each], folded=each) for each in new)
    imported.parts += len(new)
    imported.known += len(wanted) - len(new)
    if new or strays:
        parts.supersede_certificate(batch.pk)


def set_planned(batch: Batch, planned: int | None) -> None:
    if Batch.objects.get(pk=batch.pk).planned != planned:
        batch.planned = planned
        batch.save(update_fields=["planned"])
        parts.supersede_certificate(batch.pk)


@transaction.atomic
def plan_batch(batch: Batch, planned: int | None, actor: Actor) -> None:
    parts.lock(batch.product)
    changes = {gettext_noop("parts planned"): (batch.planned, planned)}
    set_planned(batch, planned)
    record(actor, gettext_noop("Batch changed"), batch, changes, batch.product.workshop)


@transaction.atomic
def strike_off(part: Part, actor: Actor) -> None:
    """For a part that was listed by mistake."""
    parts.lock(part.product)
    if part.records.exists():
        raise InputError("“%(name)s” has quality records, which are never erased.", name=part.code)
    record(actor, gettext_noop("Part struck off its batch"), f"{part.batch}/{part}", workshop=part.product.workshop)
    part.delete()
