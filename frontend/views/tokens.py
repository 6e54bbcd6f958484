"""Tokens for programs and edges, and the page that describes the API."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.accounts import EdgeCamerasForm, TokenForm
from twin.accounts.access import requires
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token, revoke_token
from twin.layout.edges import assign_cameras, cameras_of


@requires(Role.ADMIN)
def tokens(request: HttpRequest) -> HttpResponse:
    form, made, secret = TokenForm(request.POST or None), None, None
    if form.is_valid():
        made, secret = create_token(form.cleaned_data["name"], Role(form.cleaned_data["role"]), request.user)
        form = TokenForm()
    working = Token.objects.filter(built_in=False, revoked=None).annotate(cameras=Count("camera_links")).order_by("-pk")
    context = {"tokens": working, "form": form, "made": made, "secret": secret}
    return render(request, "accounts/tokens.html", context | {"server": request.build_absolute_uri("/").rstrip("/")})


@requires(Role.ADMIN)
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk, built_in=False)
    revoke_token(token, request.user)
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token.name})
    return redirect("tokens")


@requires(Role.ADMIN)
def edge_cameras(request: HttpRequest, pk: int) -> HttpResponse:
    edge = get_object_or_404(Token, pk=pk, role=Role.EDGE, built_in=False, revoked=None)
    form = EdgeCamerasForm(request.POST if request.method == "POST" else None, initial={"cameras": cameras_of(edge)})
    if form.is_valid():
        assign_cameras(edge, form.cleaned_data["cameras"], request.user)
        messages.success(request, _("Saved the cameras of “%(name)s”.") % {"name": edge.name})
        return redirect("tokens")
    return render(request, "accounts/edge_cameras.html", {"edge": edge, "form": form})


@requires(Role.VIEWER)
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/api_docs.html")
