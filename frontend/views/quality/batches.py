"""Batches, their lists of parts, and their certificates."""

from dataclasses import asdict
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from frontend.forms.quality import ListForm, PlannedForm
from frontend.views.models import refusal_shown
from inspection.quality import certificates, lists, tracing
from inspection.quality.api.batches import batch_or_404, batches_of
from inspection.quality.models import Certificate, Part, Record, Standing
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from vision.errors import InputError
from vision.tables import MAX_MB

BATCHES_A_PAGE, PARTS_A_PAGE = 25, 200
FAILURES_SHOWN = 24


@requires(Role.VIEWER, write=Role.QUALITY)
def batches(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    form = ListForm(request.POST or None, request.FILES or None, site)
    if form.is_valid():
        file, product = form.cleaned_data["file"], form.cleaned_data["product"]
        try:
            imported = lists.import_list(site, file.read(MAX_MB * 2**20 + 1), file.name, product, request.user)
        except InputError as error:
            form.add_error("file", error.render(_))
        else:
            words = _("Imported. New batches: %(batches)s. New parts: %(parts)s. Parts known already: %(known)s.")
            messages.success(request, words % asdict(imported))
            return redirect("batches", workshop)
    search = request.GET.get("search", "").replace("\0", "").strip()
    found, worst = batches_of(workshop).prefetch_related("certificates"), request.GET.get("order") == "yield"
    if search:
        holding = Part.objects.filter(product__in=site.products.all(), folded=search.casefold()).values("batch")
        found = found.filter(Q(folded__contains=search.casefold()) | Q(pk__in=holding))
    ordered = tracing.worst_first(found) if worst else found
    page = Paginator(ordered, BATCHES_A_PAGE).get_page(request.GET.get("page"))
    context = {"workshop": site, "form": form, "search": search, "page": page, "has_products": site.products.exists()}
    context |= {"rows": certificates.progress_of(page).items(), "worst": worst, "compared": tracing.COMPARED}
    return render(request, "quality/batches.html", context)


@requires(Role.VIEWER, write=Role.QUALITY)
def batch(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    found = batch_or_404(workshop, pk)
    form = PlannedForm(request.POST if "planned" in request.POST else None, initial={"planned": found.planned})
    if "issue" in request.POST:
        with refusal_shown(request):
            return redirect("certificate", workshop, certificates.issue(found, request.user).pk)
    elif form.is_valid():
        lists.plan_batch(found, form.cleaned_data["planned"], request.user)
        messages.success(request, _("Saved."))
        return redirect("batch", workshop, pk)
    standing = request.GET.get("standing")
    parts = found.parts.filter(standing=standing) if standing in Standing.values else found.parts.all()
    page = Paginator(parts.order_by("id"), PARTS_A_PAGE).get_page(request.GET.get("page"))
    of_page = Record.objects.filter(part__in=[part.pk for part in page]).values("part")
    sole = dict(of_page.annotate(count=Count("id"), last=Max("id")).filter(count=1).values_list("part", "last"))
    context = {
        "workshop": found.product.workshop,
        "batch": found,
        "form": form,
        "progress": certificates.progress_of([found])[found],
        "certificates": list(found.certificates.defer("content")),
        "standing": standing,
        "standings": Standing.choices,
        "page": page,
        "parts": [(part, sole.get(part.pk)) for part in page],
        "query": urlencode({"product": found.product.slug, "batch": found.code}),
        "trace": tracing.trace(found),
        "failures": tracing.failures(found).select_related("workshop", "part")[:FAILURES_SHOWN],
    }
    return render(request, "quality/batch.html", context)


@requires(Role.VIEWER)
def certificate(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Certificate, batch__product__workshop__slug=workshop, pk=pk)
    context = {"workshop": found.batch.product.workshop, "certificate": found, "facts": found.content}
    return render(request, "quality/certificate.html", context)
