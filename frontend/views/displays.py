"""Making, opening and revoking wall-display links."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.displays import DisplayForm
from twin.accounts.access import public, requires
from twin.accounts.callers import find_display, remember_display
from twin.accounts.roles import Role
from twin.accounts.tokens import create_display_token, revoke_token
from twin.displays.links import display_url, displays_of
from twin.layout.plans import workshop_or_404

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


@requires(Role.SAFETY)
def displays(request: HttpRequest, workshop: str) -> HttpResponse:
    hall = workshop_or_404(workshop)
    form = DisplayForm(request.POST if request.method == "POST" else None)
    context: dict[str, object] = {"form": form, "displays": displays_of(hall)}
    if form.is_valid():
        token, secret = create_display_token(form.cleaned_data["name"], hall, request.user)
        local = split_domain_port(request.get_host())[0] in LOOPBACK
        context |= {"form": DisplayForm(), "made": token, "link": display_url(request, secret), "local": local}
    return render(request, "displays/list.html", context)


@requires(Role.SAFETY)
@require_POST
def revoke_display(request: HttpRequest, workshop: str, pk: int) -> HttpResponse:
    token = get_object_or_404(displays_of(workshop_or_404(workshop)), pk=pk)
    revoke_token(token, request.user)
    messages.success(request, _("The link for “%(name)s” is revoked.") % {"name": token.name})
    return redirect("displays", workshop)


@public
@require_safe
def open_display(request: HttpRequest, secret: str) -> HttpResponse:
    """The secret moves into a cookie, so that it is not left in the address bar for passers-by to read."""
    token = find_display(secret)
    if token is None:
        return render(request, "displays/revoked.html", status=404)
    response = redirect(reverse("wall", args=[token.workshop], query=request.GET))
    remember_display(response, secret)
    return response
