"""What people decide about a record. Each adds a decision and erases nothing."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from hitl.review import queue
from hitl.review.classes import classes_of, find_class
from hitl.review.models import Item, Labelled
from hitl.review.samples import set_labels
from hitl.review.shapes import Shape
from inspection.quality import ledger, library
from inspection.quality.defects import defects_of, measure
from inspection.quality.models import Action, Decision, Reason, Record, Route, Tier, Verdict
from inspection.quality.models.choices import NOTE_LENGTH
from inspection.quality.rules import PASSED, Ruling, apply_rules
from inspection.quality.teaching import book_training
from twin.accounts import audit
from twin.accounts.audit import Actor, actor_name
from vision.errors import InputError
from vision.inspection.results import GOOD

OVERRIDES = (Action.CORRECTED, Action.CONCEDED, Action.REJECTED, Action.ROUTED, Action.REPLACED)


def override(record: Record, actor: Actor, action: str, reason: str, label: str = "", route: str = "") -> Record:
    """Of these, only a corrected label reaches the sample library, and so the next model."""
    if not 0 < len(reason := reason.strip()) <= NOTE_LENGTH:
        raise InputError("Give a reason, of at most %(limit)s characters.", limit=NOTE_LENGTH)
    picture = library.prepare_stored(record) if action == Action.CORRECTED else None
    with ledger.locked(record) as record:
        before = record.verdict, record.route, record.label
        if record.replaced:
            raise InputError("A later inspection has replaced this one. Decide on that instead.")
        if action == Action.CORRECTED:
            label, shapes = _relabelled(record, label)
            if sample := library.sample_of(record) or (picture and library.add_sample(record, picture)):
                set_labels(sample, Labelled.PERSON, actor_name(actor), label, shapes)
            label_record(record, actor, action, label, shapes, route, reason)
            queue.close_items(library.open_items(record), actor)
        else:
            ruling = _ruling(record, action, route)
            unconfirmed = action == Action.REJECTED and record.verdict == Verdict.REVIEW
            _decide(record, actor, action, ruling, "" if unconfirmed else record.label, reason)
            if action in (Action.REJECTED, Action.REPLACED):
                queue.withdraw(library.open_items(record))
        names = gettext_noop("verdict"), gettext_noop("route"), gettext_noop("label")
        changes = dict(zip(names, zip(before, (record.verdict, record.route, record.label), strict=True), strict=True))
        audit.record(actor, gettext_noop("Verdict overridden"), record, changes, record.workshop)
    return record


def label_record(
    record: Record, actor: Actor, action: str, label: str, shapes: Sequence[Shape], route: str, note: str
) -> None:
    """A person says what the picture shows. The rules give the verdict; ``route`` may replace a failure's."""
    boxes, labels = [list(shape.box) for shape in shapes], [shape.label or label for shape in shapes]
    ruling = apply_rules(record.product.rules.all(), record.product.fail_route, label, measure(record, boxes, labels))
    if record.decided_by == Tier.PERSON and label == record.label and not route:
        ruling = Ruling(record.verdict, record.route)  # what a person decided for other reasons stands
    else:
        record.concession = False
    if route and label != GOOD:
        ruling = Ruling(Verdict.FAIL, _failing(route))
    record.truth = label
    _decide(record, actor, action, ruling, label, note, boxes=boxes, labels=labels)
    book_training(record.product.slot, actor)


def concede(record: Record, actor: Actor, reason: str) -> None:
    _decide(record, actor, Action.CONCEDED, _ruling(record, Action.CONCEDED, ""), record.label, reason)


def recheck(record: Record) -> Item:
    """Put the picture on the review canvas, where boxes can be drawn."""
    picture = library.prepare_stored(record)
    with ledger.locked(record) as record:
        sample = library.sample_of(record) or (library.add_sample(record, picture) if picture else None)
        if sample is None or record.replaced:
            raise InputError("This record has no whole picture of its part to label.")
        return library.ask_a_person(record, sample, library.RECHECK)


def replace_unseen(later: Record) -> None:
    """A whole picture of a part settles an earlier try at that station which saw none, or not all, of it."""
    reasons = [Reason.UNFINISHED] if later.scan else []
    tries = later.part.records.filter(verdict=Verdict.REVIEW, replaced=False, station=later.station)
    for record in tries.filter(reason__in=[Reason.NO_PICTURE, *reasons]):
        record.replaced = True
        ledger.decide(record, ledger.unchanged(record, Action.REPLACED, Tier.SYSTEM))
        queue.withdraw(library.open_items(record))


def _relabelled(record: Record, name: str) -> tuple[str, list[Shape]]:
    if not record.complete:
        raise InputError("This record has no whole picture of its part to label.")
    if (chosen := find_class(classes_of(record.product.slot), name)) is None:
        raise InputError("This product has no class “%(name)s”. Add it on the product's page.", name=name[:100])
    label = chosen.name
    shapes = [] if label == GOOD else library.shapes_of(defects_of(record), label)
    return label, [each.model_copy(update={"label": label}) if each.label == record.label else each for each in shapes]


def _ruling(record: Record, action: str, route: str) -> Ruling:
    match action:
        case Action.CONCEDED:
            if not record.complete:
                raise InputError("A part that was not seen whole cannot pass. Inspect it again.")
            if record.verdict != Verdict.FAIL:
                raise InputError("Only a part that failed can be accepted under concession.")
            return PASSED
        case Action.REJECTED:
            return Ruling(Verdict.FAIL, _failing(route or record.product.fail_route))
        case Action.ROUTED:
            if record.verdict == Verdict.REVIEW or not route:
                raise InputError("Choose a route, for a part that has its verdict.")
            if record.verdict == Verdict.PASS and route not in (Route.NEXT, Route.HOLD):
                raise InputError("A part that passed goes on or is held. To rework or scrap it, reject it.")
            return Ruling(record.verdict, route if record.verdict == Verdict.PASS else _failing(route))
    if not any(later.complete for later in record.part.records.filter(pk__gt=record.pk, replaced=False)):
        raise InputError("Inspect this part again first: it has no later picture.")
    record.replaced = True
    return Ruling(record.verdict, record.route)


def _failing(route: str) -> str:
    if route == Route.NEXT:
        raise InputError("A part that failed can go on only under concession.")
    return route


def _decide(record: Record, actor: Actor, action: str, ruling: Ruling, label: str, note: str, **more: object) -> None:
    record.awaits_central = False
    if action != Action.ROUTED:
        record.passed_by = None
    by = actor_name(actor)[:150]
    decision = Decision(action=action, tier=Tier.PERSON, by=by, label=label, note=note, **ruling._asdict(), **more)
    ledger.decide(record, decision)
