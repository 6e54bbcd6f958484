import base64
import secrets
from typing import Any

import httpx
from django import forms
from django.utils.translation import gettext_lazy as _

from twin.outbox.channels.forms import ReceiverForm, SecretField
from twin.outbox.channels.webhook.transport import SECRET_PREFIX, signing_key
from twin.outbox.models import Receiver


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(24)).decode()


def check_address(value: str) -> None:
    try:
        url = httpx.URL(value)
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise forms.ValidationError(_("Enter an address that starts with http:// or https://."))


def check_secret(value: str) -> None:
    try:
        signing_key(value)
    except ValueError:
        raise forms.ValidationError(_("What follows whsec_ must be Base64.")) from None


class AddressForm(ReceiverForm):
    def destination(self, config: dict[str, Any]) -> str:
        url = httpx.URL(config["url"])  # its path may hold a token
        return f"{url.scheme}://{url.netloc.decode()}"


class WebhookForm(AddressForm):
    without = ()

    url = SecretField(label=_("Address"), validators=[check_address], help_text=_("Messages are posted here as JSON."))
    secret = SecretField(
        label=_("Signing secret"),
        initial=new_secret,
        validators=[check_secret],
        help_text=_("The receiver checks signatures with this. Copy it before saving: it is not shown again."),
    )


class MonitorForm(AddressForm):
    without = ("workshop", "topics", "language", "heartbeat")

    url = SecretField(
        label=_("Ping address"),
        validators=[check_address],
        help_text=_("Called twice a minute while the twin is watching. Have the monitor alert after two minutes."),
    )

    def filled(self) -> Receiver:
        receiver = super().filled()
        receiver.topics, receiver.heartbeat = [], True
        return receiver
