"""Who is told of alarms, and the log of what was sent."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.forms import Select
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_filters import ChoiceFilter, FilterSet, ModelChoiceFilter

from frontend.shell import Shell
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.outbox.channels.kinds import CHANNELS
from twin.outbox.models import Delivery, Kind, Receiver, State
from twin.outbox.receivers import delete_receiver, save_receiver, send_again, send_test

LOG_PAGE = 50
SUBMITTING = Select({"data-submits": True})


class LogFilter(FilterSet):  # type: ignore[misc]
    receiver = ModelChoiceFilter(
        label=gettext_lazy("Receiver"),
        queryset=Receiver.objects.all(),
        empty_label=gettext_lazy("All"),
        widget=SUBMITTING,
    )
    state = ChoiceFilter(
        label=gettext_lazy("State"), choices=State.choices, empty_label=gettext_lazy("All"), widget=SUBMITTING
    )


@requires(Role.SAFETY)
def receivers(request: HttpRequest) -> HttpResponse:
    waiting = Count("deliveries", filter=Q(deliveries__state=State.WAITING))
    context = {
        "receivers": Receiver.objects.select_related("workshop").annotate(waiting=waiting).order_by("name", "id"),
        "kinds": [(Kind(kind), channel) for kind, channel in CHANNELS.items()],
    }
    return render(request, "receivers/list.html", context)


@requires(Role.SAFETY)
def add_receiver(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in CHANNELS:
        raise Http404
    if kind == Kind.MODBUS:
        shown = Shell(request).workshop
        return redirect("add_link", shown.slug) if shown else redirect("new_workshop")
    return _edit(request, Receiver(kind=kind))


@requires(Role.SAFETY)
def receiver(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Receiver, pk=pk)
    if found.kind == Kind.MODBUS and found.workshop:
        return redirect("edit_link", found.workshop.slug, pk)
    return _edit(request, found)


@requires(Role.SAFETY)
@require_POST
def try_receiver(request: HttpRequest, pk: int) -> HttpResponse:
    try_and_tell(request, get_object_or_404(Receiver, pk=pk))
    return redirect("receivers")


@requires(Role.SAFETY)
@require_POST
def remove_receiver(request: HttpRequest, pk: int) -> HttpResponse:
    removed = get_object_or_404(Receiver, pk=pk)
    delete_receiver(removed, request.user)
    messages.success(request, _("“%(name)s” was deleted.") % {"name": removed.name})
    return redirect("receivers")


@requires(Role.SAFETY)
def deliveries(request: HttpRequest) -> HttpResponse:
    chosen = LogFilter(request.GET, Delivery.objects.select_related("receiver"))
    page = Paginator(chosen.qs, LOG_PAGE).get_page(request.GET.get("page"))
    return render(request, "receivers/log.html", {"filters": chosen.form, "page": page})


@requires(Role.SAFETY)
@require_POST
def retry_delivery(request: HttpRequest, pk: int) -> HttpResponse:
    send_again(get_object_or_404(Delivery, pk=pk))
    messages.success(request, _("The message is being sent again."))
    return redirect("deliveries")


def _edit(request: HttpRequest, receiver: Receiver) -> HttpResponse:
    form = CHANNELS[receiver.kind].form(receiver, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "receivers/form.html", {"form": form, "receiver": receiver})
    saved = save_receiver(form, request.user)
    if "test" not in request.POST:
        messages.success(request, _("Saved."))
    elif not try_and_tell(request, saved):
        return redirect("receiver", saved.pk)
    return redirect("receivers")


def try_and_tell(request: HttpRequest, receiver: Receiver) -> bool:
    delivery = send_test(receiver, request.user)
    fields = {"name": receiver.name, "cause": delivery.problem_text}
    if delivery.problem:
        messages.error(request, _("The test did not reach “%(name)s”. %(cause)s") % fields)
    else:
        messages.success(request, _("“%(name)s” accepted the test. Check that it arrived.") % fields)
    return not delivery.problem
