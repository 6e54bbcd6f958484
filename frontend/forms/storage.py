from django import forms
from django.utils.translation import gettext_lazy as _

from frontend.forms.reports import SpanForm
from twin.history.models import DAYS, GIGABYTES
from twin.number_fields import Decimal


class RetentionForm(forms.Form):
    positions_days = forms.IntegerField(
        label=_("Keep replays and paths for (days)"),
        validators=DAYS,
        help_text=_("Where each person was, second by second."),
    )
    totals_days = forms.IntegerField(
        label=_("Keep report figures for (days)"),
        validators=DAYS,
        help_text=_("Counts and heat maps, which take far less room."),
    )
    max_history_gb = Decimal(
        label=_("Let history grow to (GB)"), validators=GIGABYTES, help_text=_("For all workshops together.")
    )
    min_free_gb = Decimal(
        label=_("Keep free on the disk (GB)"),
        validators=GIGABYTES,
        help_text=_("With less than this free, an alarm is raised."),
    )


class LockForm(SpanForm):
    reason = forms.CharField(label=_("Reason"), max_length=200)
