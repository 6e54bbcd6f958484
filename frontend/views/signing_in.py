"""The first admin, signing in and out, and passwords."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from frontend.forms.accounts import ChangePasswordForm, FirstAdminForm, SetPasswordForm, SignInForm
from twin.accounts.access import public
from twin.accounts.models import User
from twin.accounts.roles import Role
from twin.accounts.users import create_user, note_new_password, opens_first_admin

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


@public
@transaction.atomic
def welcome(request: HttpRequest, key: str) -> HttpResponse:
    if not opens_first_admin(key):
        return render(request, "accounts/welcome.html", {"has_users": User.objects.exists()}, status=410)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["username"]
        login(request, create_user(name, Role.ADMIN, form.cleaned_data["password1"], name), PASSWORD_BACKEND)
        return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form})


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_users=User.objects.exists(), **context)


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("password")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(request.user, User):  # a token has no password
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        note_new_password(form.user)
        messages.success(self.request, _("Your password is changed, and you are signed out everywhere else."))
        return super().form_valid(form)


class SetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = SetPasswordForm
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        note_new_password(form.user)
        return super().form_valid(form)
