from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from twin.number_fields import Decimal
from twin.outbox.channels.forms import HostField


class ConnectionForm(forms.Form):
    """The fields of a ``Connection``."""

    host = HostField(label=_("PLC"), help_text=_("Its name or IP address."))
    port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535, initial=502)
    unit = forms.IntegerField(
        label=_("Unit id"), min_value=0, max_value=255, initial=1, help_text=_("Many PLCs take 1 or 255.")
    )
    word_order = forms.ChoiceField(
        label=_("Word order of 32-bit numbers"),
        choices=[("big", _("High word first")), ("little", _("Low word first"))],
        initial="big",
    )
    timeout_s = Decimal(
        label=_("Time-out (s)"),
        min_value=0.1,
        max_value=10,
        initial=1.0,
        help_text=_("Without an answer by then, the link counts as lost."),
    )

    def destination(self, config: dict[str, Any]) -> str:
        return "{host}:{port}".format_map(config)
