"""How much history is kept, for how long, and which periods are locked."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.storage import LockForm, RetentionForm
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.history.locks import lock_period, unlock
from twin.history.models import GuardAction
from twin.history.retention import retention, set_retention
from twin.history.usage import usage
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404
from vision.errors import InputError


@requires(Role.SAFETY, write=Role.ADMIN)
def storage(request: HttpRequest, workshop: str) -> HttpResponse:
    site = workshop_or_404(workshop)
    form = RetentionForm(request.POST if request.method == "POST" else None, initial=vars(retention()))
    if form.is_valid():
        try:
            set_retention(form.cleaned_data, request.user)
        except InputError as error:
            form.add_error("totals_days", error.render(_))
        else:
            messages.success(request, _("The storage settings are saved."))
            return redirect("storage", workshop)
    return _page(request, site, form, LockForm())


@requires(Role.SAFETY)
@require_POST
def add_lock(request: HttpRequest, workshop: str) -> HttpResponse:
    site, form = workshop_or_404(workshop), LockForm(request.POST)
    if form.is_valid():
        start, end = form.cleaned_data["period"]
        try:
            lock_period(site, start, end, form.cleaned_data["reason"], request.user)
        except InputError as error:
            form.add_error("end", error.render(_))
        else:
            messages.success(request, _("The period is locked."))
            return redirect("storage", workshop)
    return _page(request, site, RetentionForm(initial=vars(retention())), form)


@requires(Role.SAFETY)
@require_POST
def remove_lock(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    unlock(get_object_or_404(workshop_or_404(workshop).history_locks, pk=pk), request.user)
    messages.success(request, _("The period is unlocked."))
    return redirect("storage", workshop)


def _page(request: HttpRequest, site: Workshop, form: RetentionForm, lock_form: LockForm) -> HttpResponse:
    context = {
        "workshop": site,
        "form": form,
        "lock_form": lock_form,
        "usage": usage(site),
        "locks": Paginator(site.history_locks.all(), 50).get_page(request.GET.get("page")),
        "actions": GuardAction.objects.all()[:10],
    }
    return render(request, "storage/storage.html", context)
