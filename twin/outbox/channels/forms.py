"""What is asked about every receiver. The pages and the API both check their input with these forms."""

import re
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.core.validators import validate_domain_name, validate_ipv46_address
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop
from twin.outbox.models import Receiver, Topic, alarm_topics


class SecretField(forms.CharField):
    """Once stored, it is never sent back; left empty, it keeps its value."""

    def __init__(self, *, masked: bool = False, **options: Any) -> None:
        widget = forms.PasswordInput if masked else forms.TextInput
        attributes = {"autocomplete": "new-password" if masked else "off", "spellcheck": "false"}
        super().__init__(max_length=2000, widget=widget(attributes), strip=not masked, **options)


class HostField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=253, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if ":" in value:
                validate_ipv46_address(value)
            elif not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*", value):
                validate_domain_name(value)
        except forms.ValidationError:
            raise forms.ValidationError(_("Enter only the server's name or IP address, with no port.")) from None


class ReceiverForm(forms.Form):
    """A subclass's own fields become the receiver's settings, or its secrets."""

    COMMON = ("name", "workshop", "topics", "language", "heartbeat", "enabled")
    without: ClassVar[tuple[str, ...]] = ("heartbeat",)  # the common fields that mean nothing for this kind
    usual_topics: ClassVar[list[str]] = alarm_topics()

    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Who is told, such as “Shift leaders”."))
    workshop = forms.ModelChoiceField(
        Workshop.objects.all(),
        label=_("Workshop"),
        required=False,
        to_field_name="slug",
        empty_label=_("All workshops"),
    )
    topics = forms.MultipleChoiceField(
        label=_("Send a message when"), choices=Topic.choices, required=False, widget=forms.CheckboxSelectMultiple
    )
    language = forms.ChoiceField(label=_("Language of the messages"), choices=settings.LANGUAGES)
    heartbeat = forms.BooleanField(
        label=_("Send a heartbeat"),
        required=False,
        help_text=_("A message twice a minute, by whose absence another system can tell that the twin has stopped."),
    )
    enabled = forms.BooleanField(label=_("Switched on"), required=False)

    def __init__(self, receiver: Receiver, data: Any = None) -> None:
        self.receiver = receiver
        initial = {name: getattr(receiver, name) for name in self.COMMON} | receiver.settings
        if receiver.pk is None:
            initial["topics"] = self.usual_topics
        if receiver.pk is None and get_language() in dict(settings.LANGUAGES):
            initial["language"] = get_language()
        super().__init__(data, initial=initial)
        for name in self.without:
            del self.fields[name]
        for name in receiver.secrets.keys() & self.fields.keys():
            self.fields[name].required = False
            self.fields[name].initial = None
            self.fields[name].widget.attrs["placeholder"] = _("Stored. Leave empty to keep it.")

    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.COMMON]

    def common_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.COMMON and field.name != "name"]

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        if "topics" in values and not (values["topics"] or values.get("heartbeat") or values.get("inputs")):
            self.add_error("topics", _("Choose at least one, or nothing will be sent."))
        if "password" in values:
            self._check_password(values)

    def _check_password(self, values: dict[str, Any]) -> None:
        moved = any(values[name] != self.receiver.settings.get(name) for name in ("host", "port"))
        if values["password"] and not values["username"]:
            self.add_error("username", _("Enter the user name that goes with the password."))
        elif moved and values["username"] and not values["password"] and self.receiver.secrets.get("password"):
            # Otherwise anyone who may edit a receiver could have its password sent to a server of their own.
            self.add_error("password", _("Enter the password again, since the server has changed."))

    def filled(self) -> Receiver:
        """The receiver with the form's values, not yet saved."""
        receiver, values = self.receiver, dict(self.cleaned_data)
        for name in values.keys() & self.COMMON:
            setattr(receiver, name, values.pop(name))
        secret = [name for name in values if isinstance(self.fields[name], SecretField)]
        typed = {name: value for name in secret if (value := values.pop(name))}
        receiver.settings, receiver.secrets = values, self.kept_secrets(typed) | typed
        receiver.destination = self.destination(receiver.settings | receiver.secrets)[:300]
        return receiver

    def kept_secrets(self, typed: dict[str, str]) -> dict[str, str]:
        return {} if self.cleaned_data.get("username") == "" else dict(self.receiver.secrets)

    def destination(self, config: dict[str, Any]) -> str:
        """Where it sends, in words that give no secret away."""
        raise NotImplementedError
