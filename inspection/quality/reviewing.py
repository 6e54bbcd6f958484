"""Inspection pictures on the review canvas, and what a reviewer's answer does."""

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hitl.review.kinds import Choice, Extras, ReviewKind, Submission, Tool
from hitl.review.models import Item
from inspection.quality import ledger, library, overrides
from inspection.quality.classes import known_classes, title_of
from inspection.quality.messages import record_path
from inspection.quality.models import Action, Reason, Route, Verdict
from inspection.quality.models.choices import NOTE_LENGTH
from inspection.quality.products import product_names
from inspection.quality.teaching import book_training
from inspection.quality.watching import percent
from twin.accounts.roles import Role
from twin.registry.models import Task
from vision.errors import InputError
from vision.inspection.results import GOOD

CONCEDE = "concession"
IF_DEFECTIVE = {"rules": _("By the product's rules"), **dict(Route.choices[1:]), CONCEDE: _("Accept under concession")}


def extras(item: Item) -> Extras:
    question = _("Is this surface good? If not, which defect does it have, and where?")
    record = library.record_of(item.sample) if item.sample else None
    if record is None:
        return Extras(question=question)
    facts = [(_("Part"), record.part.code), (_("Batch or coil"), str(record.part.batch or ""))]
    facts += [(_("Station"), record.station_name), (_("Verdict"), record.get_verdict_display())]
    facts += [(_("Inspection model"), f"{title_of(record.model_label)} {percent(record.confidence or 0)}")]
    facts += [(_("Second-opinion model"), title_of(record.central_label))]
    heat = reverse("api-record-picture", args=[record.workshop.slug, record.pk, "heat"]) if record.has_heat else ""
    return Extras(
        question=question,
        facts=[(title, text) for title, text in facts if text],
        choices=[Choice("route", _("If it is defective"), IF_DEFECTIVE, "rules"), Choice("why", _("Reason"))],
        overlay_url=heat,
        overlay_title=_("Heat map"),
        link=record_path(record),
        link_title=_("Open the record"),
    )


def on_submit(answer: Submission) -> str | None:
    sample, found = answer.sample, library.record_of(answer.sample)
    shapes = [shape for shape in sample.shapes if not shape.negative]
    if not sample.label:
        raise InputError("Choose a class for the picture.")
    if sample.label == GOOD and shapes:
        raise InputError("A good surface has no defects. Remove the boxes, or choose the defect's class.")
    if found is None or found.replaced:
        book_training(sample.slot, answer.actor)
        return None
    route, why = answer.choices.get("route", ""), answer.choices.get("why", "").strip()[:NOTE_LENGTH]
    with ledger.locked(found) as record:
        decided = (record.verdict, record.label) if record.verdict != Verdict.REVIEW else None
        chosen = route if route in Route.values else ""
        overrides.label_record(record, answer.actor, Action.REVIEWED, sample.label, shapes, chosen, why)
        if route == CONCEDE and record.verdict == Verdict.FAIL:
            if not why:
                raise InputError("Give a reason for the concession.")
            overrides.concede(record, answer.actor, why)
        if decided and decided != (record.verdict, record.label) and answer.item.reason != library.AUDIT and not why:
            raise InputError("This changes a part's verdict or class, so give a reason.")
    fields = {"part": record.part.code, "verdict": record.get_verdict_display(), "route": record.get_route_display()}
    return gettext("%(part)s: %(verdict)s. Route: %(route)s.") % fields


REVIEW = ReviewKind(
    Task.DEFECTS,
    reviewers=Role.QUALITY,
    tools=(Tool.LABEL, Tool.BOXES),
    reasons={
        **dict(Reason.choices),
        library.AUDIT: _("A pass, picked for checking"),
        library.RECHECK: _("Sent from its record"),
    },
    subjects=product_names,
    classes=known_classes,
    unboxed=(GOOD,),
    may_add_classes=True,
    extras=extras,
    on_submit=on_submit,
    on_library_changed=book_training,
    shows_people=False,
    lossless=True,
)
