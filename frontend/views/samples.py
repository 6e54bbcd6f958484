"""The sample library."""

from collections import Counter
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.forms import HiddenInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from frontend.forms.review import KeepingForm, Tab, counts_by, offer_values
from hitl.review.api.access import reviewable
from hitl.review.api.documents import camera_name
from hitl.review.api.samples import MOST_PICTURE_MB, MOST_ZIP_MB
from hitl.review.classes import add_class, classes_of
from hitl.review.filters import SampleFilter
from hitl.review.intake import delete_chosen
from hitl.review.keeping import GB, keeping_of, set_keeping, used_bytes
from hitl.review.kinds import REVIEWERS, ReviewKind, kinds_for
from hitl.review.models import Labelled, Sample
from hitl.review.queue import open_items
from hitl.review.reviewing import reopen, waiting
from hitl.review.samples import samples_of
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.registry.models import Slot
from vision.errors import InputError

PAGE_SIZE = 40
FORMATS = (("coco", "COCO"), ("voc", "Pascal VOC"), ("yolo", "YOLO"))


@requires(REVIEWERS)
def samples(request: HttpRequest, workshop: str) -> HttpResponse:
    place, kinds = workshop_or_404(workshop), [kind for kind in kinds_for(request.user) if kind.tools]
    kind = next((kind for kind in kinds if kind.task == request.GET.get("task")), kinds[0] if kinds else None)
    counts = counts_by(reviewable(Sample, place, request.user), "task")
    tabs = [Tab(each.task, each.title, counts.get(each.task, 0), each is kind) for each in kinds]
    context: dict[str, Any] = {"workshop": place, "tabs": tabs}
    if kind and (subjects := kind.subjects(place)):
        subject = request.GET.get("subject", "")
        slot = Slot(place, kind.task, subject if subject in subjects else next(iter(subjects)))
        if request.method == "POST":
            return _act(request, slot)
        context |= _library(request, kind, slot, dict(subjects))
    return render(request, "review/samples.html", context)


@requires(Role.SAFETY)
def keeping(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    form = KeepingForm(request.POST or None, instance=keeping_of(place))
    if form.is_valid():
        set_keeping(place, form.cleaned_data, request.user)
        messages.success(request, _("Saved."))
        return redirect("samples", workshop)
    context = {"workshop": place, "form": form, "keeping": keeping_of(place), "used_gb": used_bytes(place) / GB}
    return render(request, "review/keeping.html", context)


def _library(request: HttpRequest, kind: ReviewKind, slot: Slot, subjects: dict[str, str]) -> dict[str, Any]:
    place, everything, query = slot.workshop, samples_of(slot), request.GET.copy()
    query["task"], query["subject"] = slot.task, slot.subject
    query.pop("page", None)
    chosen, classes = SampleFilter(query, everything), classes_of(slot)
    titles = {one.name: one.title for one in classes}
    shown, reasons, cameras = _facets(everything)
    form, by_subject = chosen.form, counts_by(Sample.objects.filter(workshop=place, task=slot.task), "subject")
    form.fields["task"].widget = HiddenInput()
    form.fields["labelled"].widget.attrs["data-submits"] = True
    offer_values(
        form, "subject", {slug: by_subject.get(slug, 0) for slug in subjects}, subjects.__getitem__, blank=False
    )
    offer_values(form, "shows", shown, lambda name: titles.get(name, name))
    offer_values(form, "reason", reasons, kind.reason_title)
    offer_values(form, "camera", cameras, partial(camera_name, place))
    rows = (chosen.qs if chosen.is_valid() else everything.none()).order_by("-taken", "-id")
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    names = {"task": slot.task, "subject": slot.subject}
    return {
        "kind": kind,
        "slot": slot,
        "subject_name": subjects[slot.subject],
        "form": form,
        "filtered": bool(set(form.changed_data) - set(names)),
        "page": page,
        "cards": [
            {"sample": row, "summary": _summary(row, titles), "source": camera_name(place, row.camera) or row.name}
            for row in page
        ],
        "classes": [(one, shown[one.name]) for one in classes],
        "waiting": waiting(open_items(slot)).filter(url="").count(),
        "review_url": f"{reverse('review_next', args=[place.slug])}?{urlencode(names)}",
        "exportable": rows.exclude(labelled=Labelled.NOT_YET).count(),
        "formats": FORMATS,
        "query": query.urlencode(),
        "keeping": keeping_of(place),
        "used_gb": used_bytes(place) / GB,
        "setup": {**names, "picture_mb": MOST_PICTURE_MB, "zip_mb": MOST_ZIP_MB},
    }


def _facets(samples: QuerySet[Sample]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """How many there are of each class, reason and camera, from one pass over them."""
    classes, reasons, cameras = Counter[str](), Counter[str](), Counter[str]()
    groups = samples.order_by().values_list("labelled", "class_names", "reason", "camera").annotate(count=Count("pk"))
    for labelled, names, reason, camera, count in groups:
        if labelled != Labelled.NOT_YET:
            classes.update(dict.fromkeys(filter(None, names.split("\n")), count))
        reasons[reason] += count
        cameras[camera] += count
    return classes, reasons, cameras


def _summary(sample: Sample, titles: dict[str, str]) -> str:
    if sample.label:
        return titles.get(sample.label, sample.label)
    counts = Counter(mark.get("label", "") for mark in sample.marks if not mark.get("negative"))
    return ", ".join(f"{titles.get(name, name)} × {count}" for name, count in counts.items()) or _("Nothing marked")


def _act(request: HttpRequest, slot: Slot) -> HttpResponse:
    def ticked(name: str) -> QuerySet[Sample]:
        numbers = [int(pk) for pk in request.POST.getlist(name) if pk.isdecimal() and len(pk) < 18]
        return samples_of(slot).filter(pk__in=numbers)

    if sample := ticked("open").first():
        url = reverse("review_item", args=[slot.workshop.slug, reopen(sample).pk])
        return redirect(f"{url}?{urlencode({'library': request.GET.urlencode()})}")
    if request.POST.get("action") == "delete":
        count = delete_chosen(slot, ticked("chosen"), request.user)
        words = ngettext("%(count)s sample was deleted.", "%(count)s samples were deleted.", count)
        messages.success(request, words % {"count": count})
        if ticked("chosen").exists():
            messages.warning(request, _("Pictures that await an answer were kept."))
    elif request.POST.get("action") == "class":
        try:
            added = add_class(slot, request.POST.get("name", ""), request.user)
            messages.success(request, _("“%(name)s” has the id %(id)s.") % {"name": added.title, "id": added.id})
        except InputError as error:
            messages.error(request, error.render(_))
    return redirect(request.get_full_path())
