import ssl
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from twin.outbox.channels.forms import HostField, ReceiverForm, SecretField
from twin.outbox.models import Topic


class MqttForm(ReceiverForm):
    without = ()
    usual_topics = list(Topic.values)  # subscribers choose for themselves

    host = HostField(label=_("Broker"), help_text=_("Its name or IP address."))
    port = forms.IntegerField(
        label=_("Port"), min_value=1, max_value=65535, initial=1883, help_text=_("Usually 1883, or 8883 with TLS.")
    )
    username = forms.CharField(label=_("User name"), required=False, max_length=200)
    password = SecretField(label=_("Password"), required=False, masked=True)
    prefix = forms.CharField(  # type: ignore[assignment]  # Django takes declared fields off the class
        label=_("Topic prefix"),
        max_length=200,
        initial="workshop-twin",
        validators=[RegexValidator(r"^\$|[#+\x00-\x1f]|^/*$", _("A topic cannot hold #, + or $."), inverse_match=True)],
        help_text=_("An alarm is published at PREFIX/WORKSHOP/alarm/opened."),
    )
    tls = forms.BooleanField(label=_("Encrypt with TLS"), required=False)
    authority = forms.CharField(
        label=_("Certificate authority"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("Only if your site signs its own certificates: paste the authority's, from BEGIN to END."),
    )
    inputs = forms.BooleanField(
        label=_("Take inputs from the line"),
        required=False,
        help_text=_("Operations, part ids and triggers. Whoever may publish on this broker can then change limits."),
    )

    def clean_prefix(self) -> str:
        return str(self.cleaned_data["prefix"]).rstrip("/")

    def clean_authority(self) -> str:
        if authority := self.cleaned_data["authority"]:
            try:
                ssl.create_default_context(cadata=authority)
            except (ssl.SSLError, TypeError):
                raise forms.ValidationError(_("This is not a certificate in PEM form.")) from None
        return str(authority)

    def destination(self, config: dict[str, Any]) -> str:
        return "{host}:{port}/{prefix}".format_map(config)
