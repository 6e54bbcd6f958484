from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation
from django.utils.translation import gettext_lazy as _
from filelock import FileLock

from twin.accounts.models import User
from twin.accounts.roles import PEOPLE, Role
from twin.layout.models import CameraLink

PASSWORD_HELP = _("At least 8 characters, and not a common password. A few words together are good.")
NEW_PASSWORD = forms.PasswordInput({"autocomplete": "new-password"})


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("Wrong user name or password."),
    }

    def clean(self) -> dict[str, Any]:
        """One at a time in all web processes: tries that come together would each be judged before any was counted.

        Hashing passwords then never takes more than one core from the cameras.
        """
        with FileLock(settings.TWIN_HOME / "sign-in.lock"):
            return super().clean()


class FirstAdminForm(auth_forms.BaseUserCreationForm):  # type: ignore[type-arg]
    password1 = forms.CharField(label=_("Password"), strip=False, widget=NEW_PASSWORD, help_text=PASSWORD_HELP)
    password2 = forms.CharField(label=_("Password again"), strip=False, widget=NEW_PASSWORD)

    class Meta:
        model = User
        fields = ["username"]


class SetPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = forms.CharField(label=_("New password"), strip=False, widget=NEW_PASSWORD, help_text=PASSWORD_HELP)
    new_password2 = forms.CharField(label=_("New password again"), strip=False, widget=NEW_PASSWORD)


class ChangePasswordForm(SetPasswordForm, auth_forms.PasswordChangeForm):
    pass


class NewUserForm(forms.ModelForm):  # type: ignore[type-arg]
    new_password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=NEW_PASSWORD,
        help_text=_("Leave it empty to get a link with which they choose their own."),
    )

    class Meta:
        model = User
        fields = ["username", "role"]
        widgets = {"username": forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})}

    def clean_new_password(self) -> str | None:
        if password := self.cleaned_data["new_password"]:
            password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password or None


class UserForm(forms.Form):
    role = forms.ChoiceField(choices=[(role.value, role.label) for role in PEOPLE])
    is_active = forms.BooleanField(required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("The program or computer that will use it."))
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class CamerasField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, link: CameraLink) -> str:
        camera = link.workshop.plan.camera(link.slug)
        return f"{link.workshop.name} / {camera.name if camera else link.slug}"


class EdgeCamerasForm(forms.Form):
    cameras = CamerasField(
        CameraLink.objects.select_related("workshop"),
        label=_("Cameras"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
