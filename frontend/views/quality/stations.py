"""Setting up the plan's inspection stations."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from frontend.forms.quality import StationForm
from frontend.views.models import refusal_shown
from frontend.views.quality.products import saved
from inspection.quality.line import request_picture
from inspection.quality.models import Refusal, Station
from inspection.quality.refusals import wording
from inspection.quality.stations import places_of, set_up_station, switch_off
from inspection.quality.watching import camera_works
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.layout.plans import workshop_or_404

REFUSALS = 20
FORMS_AT_ONCE = 4  # each lists every camera and product, so with more stations only the chosen one has its form


@requires(Role.VIEWER, write=Role.QUALITY)
def stations(request: HttpRequest, workshop: str) -> HttpResponse:
    site, slug, action = workshop_or_404(workshop), request.POST.get("station", ""), request.POST.get("action")
    rows = {each.slug: each for each in site.inspection_stations.select_related("product")}
    places, chosen = places_of(site), slug or request.GET.get("station")
    forms = {
        each: _form(request if (each, action) == (slug, "save") else None, site, each, rows.get(each))
        for each in places
        if len(places) <= FORMS_AT_ONCE or each == chosen
    }
    if form := forms.get(slug):
        if saved(request, form, lambda: set_up_station(site, slug, request.user, **form.settings())):
            return redirect("quality_stations", workshop)
        if slug in rows and action == "off":
            with refusal_shown(request):
                switch_off(rows[slug], request.user)
            return redirect("quality_stations", workshop)
        if slug in rows and action == "picture":
            with refusal_shown(request):
                request_picture(rows[slug])
                messages.success(request, _("A picture has been asked for. It shows here in a moment."))
                return redirect(reverse("quality_board", args=[workshop], query={"station": slug}))
    refusals = Refusal.objects.filter(workshop=site, upload=None).order_by("-time")[:REFUSALS]
    context = {
        "workshop": site,
        "has_products": site.products.exists(),
        "rows": [
            (place, row := rows.get(each), forms.get(each), row and camera_works(row)) for each, place in places.items()
        ],
        "refusals": [(each, wording(each)) for each in refusals],
    }
    return render(request, "quality/stations.html", context)


def _form(request: HttpRequest | None, site: Workshop, slug: str, row: Station | None) -> StationForm:
    initial = model_to_dict(row) | {"product": row.product.slug} if row else {}
    return StationForm(request and request.POST, site, initial=initial, prefix=slug)
