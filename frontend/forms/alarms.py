from django import forms
from django.utils.translation import gettext_lazy as _

from frontend.forms.limits import PlanForm
from twin.alarms.models import MAX_NOTE, MAX_REASON, MAX_SHELF_MINUTES
from twin.number_fields import Decimal


class NoteForm(forms.Form):
    note = forms.CharField(
        label=_("Note"),
        required=False,
        max_length=MAX_NOTE,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("What you found, and what was done."),
    )


class ShelveForm(forms.Form):
    minutes = forms.TypedChoiceField(
        label=_("Shelve for"),
        coerce=int,
        initial=60,
        choices=[
            (15, _("15 minutes")),
            (60, _("1 hour")),
            (240, _("4 hours")),
            (480, _("8 hours")),
            (MAX_SHELF_MINUTES, _("24 hours")),
        ],
    )
    reason = forms.CharField(label=_("Reason"), max_length=MAX_REASON)


class PolicyForm(PlanForm):
    escalate_after_min = Decimal(
        label=_("Escalate after (minutes)"),
        min_value=0.02,
        max_value=24 * 60,
        help_text=_("If an open alarm is still not acknowledged, the receivers of escalations are told."),
    )
    evidence_days = forms.IntegerField(
        label=_("Keep pictures for (days)"),
        min_value=0,
        max_value=3650,
        help_text=_("With 0 none are taken. Older ones are deleted, unless their period is locked. Alarms stay."),
    )
    blur_heads = forms.BooleanField(
        label=_("Blur heads in pictures"),
        required=False,
        help_text=_("Done before a picture is stored, for everyone the detector found. It cannot be undone."),
    )
