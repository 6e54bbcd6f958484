"""The review queue and its canvas."""

from functools import cache, partial

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.forms import HiddenInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from frontend.forms.review import Tab, counts_by, offer_values
from hitl.review.api.access import reviewable, row_or_404
from hitl.review.api.documents import camera_name
from hitl.review.filters import ItemFilter
from hitl.review.kinds import REVIEWERS, kind_of, kinds_for
from hitl.review.models import Item, Visit
from hitl.review.reviewing import waiting
from twin.accounts.access import requires
from twin.accounts.audit import actor_name
from twin.layout.plans import workshop_or_404

PAGE_SIZE = 24


@requires(REVIEWERS)
@require_GET
def queue(request: HttpRequest, workshop: str) -> HttpResponse:
    place, kinds, me = workshop_or_404(workshop), kinds_for(request.user), actor_name(request.user)
    everything, task = waiting(reviewable(Item, place, request.user)), request.GET.get("task", "")
    chosen, counts = ItemFilter(request.GET, everything), counts_by(everything, "task")
    tabs = [Tab(kind.task, kind.title, counts.get(kind.task, 0), kind.task == task) for kind in kinds]
    in_view = [kind for kind in kinds if task in ("", kind.task)]
    of_task = everything.filter(task__in=[kind.task for kind in in_view])
    subjects_of = cache(lambda name: kind_of(name).subjects(place))

    def reason_title(reason: str) -> str:
        return next((title for kind in in_view if (title := kind.reason_title(reason)) != reason), reason)

    def subject_title(slug: str) -> str:
        return next((str(subjects_of(kind.task)[slug]) for kind in in_view if slug in subjects_of(kind.task)), slug)

    chosen.form.fields["task"].widget = HiddenInput()
    offer_values(chosen.form, "subject", counts_by(of_task, "subject"), subject_title)
    offer_values(chosen.form, "reason", counts_by(of_task, "reason"), reason_title)
    offer_values(chosen.form, "camera", counts_by(of_task, "camera"), partial(camera_name, place))
    mine = Visit.objects.filter(item=OuterRef("pk"), reviewer=me)
    items = (chosen.qs if chosen.is_valid() else everything.none()).select_related("sample")
    items = items.annotate(begun=Exists(mine.filter(draft__isnull=False)), skipped=Exists(mine.filter(skipped=True)))
    page = Paginator(items, PAGE_SIZE).get_page(request.GET.get("page"))
    cards = []
    for item in page:
        kind = kind_of(item.task)
        names = [kind.title, subjects_of(item.task).get(item.subject, item.subject), camera_name(place, item.camera)]
        cards.append(
            {
                "item": item,
                "reason": kind.reason_title(item.reason),
                "place": " · ".join(dict.fromkeys(map(str, filter(None, names)))),
                "holder": "" if item.holder() == me else item.holder(),
            }
        )
    context = {
        "workshop": place,
        "tabs": [Tab("", _("All"), sum(counts.values()), not task), *tabs],
        "form": chosen.form,
        "filtered": any(request.GET.get(name) for name in ("reason", "camera")),
        "page": page,
        "cards": cards,
        "can_start": items.filter(url="").exists(),
    }
    return render(request, "review/queue.html", context)


@requires(REVIEWERS)
@require_GET
def canvas(request: HttpRequest, workshop: str, pk: int | None = None) -> HttpResponse:
    """With no item named, the canvas takes the next one."""
    if pk is not None and (url := row_or_404(Item, workshop, pk, request.user).url):
        return redirect(url)
    urls = {
        name: reverse(route, args=[workshop]) for name, route in (("queue", "review_queue"), ("samples", "samples"))
    }
    return render(request, "review/canvas.html", {"workshop": workshop_or_404(workshop), "setup": {"item": pk, **urls}})
