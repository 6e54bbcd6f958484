"""Users and their roles."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.forms.accounts import NewUserForm, UserForm
from twin.accounts.access import requires
from twin.accounts.models import User
from twin.accounts.roles import PEOPLE, Role
from twin.accounts.users import change_user, create_user, password_key
from vision.errors import InputError


@requires(Role.ADMIN)
def users(request: HttpRequest) -> HttpResponse:
    form = NewUserForm(request.POST or None)
    if not form.is_valid():
        return _page(request, form)
    fields = form.cleaned_data
    user = create_user(fields["username"], Role(fields["role"]), fields["new_password"], request.user)
    if not user.has_usable_password():
        return _page(request, NewUserForm(), link_for=user)
    messages.success(request, _("%(name)s can now sign in.") % {"name": user})
    return redirect("users")


@requires(Role.ADMIN)
@require_POST
def user(request: HttpRequest, pk: int) -> HttpResponse:
    person, form = get_object_or_404(User, pk=pk), UserForm(request.POST)
    if form.is_valid():
        try:
            change_user(person, Role(form.cleaned_data["role"]), form.cleaned_data["is_active"], request.user)
        except InputError as error:
            messages.error(request, error.render(_))
            return redirect("users")
        messages.success(request, _("Saved %(name)s.") % {"name": person})
    return redirect("home" if person == request.user and person.role != Role.ADMIN else "users")


@requires(Role.ADMIN)
@require_POST
def password_link(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, NewUserForm(), link_for=get_object_or_404(User, pk=pk))


def _page(request: HttpRequest, form: NewUserForm, link_for: User | None = None) -> HttpResponse:
    """A link goes straight into the page: as a message, it would pass through a cookie."""
    link = link_for and request.build_absolute_uri(reverse("set_password", args=password_key(link_for, request.user)))
    people = User.objects.order_by("-is_active", "username")
    context = {"people": people, "roles": PEOPLE, "form": form, "link_for": link_for, "link": link}
    return render(request, "accounts/users.html", context)
