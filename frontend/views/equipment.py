"""Links to PLCs and brokers: their register maps, and their values as they change."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.equipment.channel import PlcForm
from twin.equipment.register_map import subjects
from twin.equipment.signals import MEANINGS
from twin.equipment.status import links_of, view_of
from twin.layout.plans import workshop_or_404
from twin.outbox.models import Kind, Receiver
from twin.outbox.receivers import delete_receiver, save_receiver

TRIGGERS_SHOWN = 15


@requires(Role.SAFETY)
def equipment(request: HttpRequest, workshop: str) -> HttpResponse:
    place = workshop_or_404(workshop)
    context = {"workshop": place, "links": [view_of(link, place) for link in links_of(place)]}
    return render(request, "equipment/links.html" if _polls(request) else "equipment/list.html", context)


@requires(Role.SAFETY)
def link(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    place = workshop_or_404(workshop)
    found = get_object_or_404(links_of(place), pk=pk)
    context = {
        "workshop": place,
        "link": view_of(found, place),
        "prefix": found.settings.get("prefix"),
        "triggers": place.triggers.filter(link=found)[:TRIGGERS_SHOWN],
    }
    return render(request, "equipment/values.html" if _polls(request) else "equipment/link.html", context)


@requires(Role.SAFETY)
def edit_link(request: HttpRequest, workshop: str, pk: int | None = None) -> HttpResponse:
    place = workshop_or_404(workshop)
    plc = get_object_or_404(links_of(place), pk=pk, kind=Kind.MODBUS) if pk else Receiver(kind=Kind.MODBUS)
    form = PlcForm(plc, request.POST.dict() | {"workshop": workshop} if request.method == "POST" else None)
    if form.is_valid():
        messages.success(request, _("Saved."))
        return redirect("link", workshop, save_receiver(form, request.user).pk)
    catalogue = {
        "meanings": {signal: meaning._asdict() for signal, meaning in MEANINGS.items()},
        "subjects": {about: list(names.items()) for about, names in subjects(place.plan).items()},
    }
    return render(request, "equipment/form.html", {"workshop": place, "form": form, "plc": plc, "catalogue": catalogue})


@requires(Role.SAFETY)
@require_POST
def remove_link(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    removed = get_object_or_404(links_of(workshop_or_404(workshop)), pk=pk, kind=Kind.MODBUS)
    delete_receiver(removed, request.user)
    messages.success(request, _("“%(name)s” was deleted.") % {"name": removed.name})
    return redirect("equipment", workshop)


def _polls(request: HttpRequest) -> bool:
    return "live" in request.GET
