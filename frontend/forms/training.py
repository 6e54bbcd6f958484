from django import forms
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _

from hitl.training.booking import LONGEST_MINUTES
from hitl.training.periods import EVERY_DAY
from twin.number_fields import Decimal


class WindowForm(forms.Form):
    start = forms.TimeField(label=_("Starts at"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    end = forms.TimeField(
        label=_("Ends at"),
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
        help_text=_("At or before the start means on the next day."),
    )
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days on which it starts"),
        choices=WEEKDAYS_ABBR,
        coerce=int,
        initial=EVERY_DAY,
        widget=forms.CheckboxSelectMultiple,
    )


class RulesForm(forms.Form):
    minutes = Decimal(label=_("Longest run (minutes)"), min_value=1, max_value=LONGEST_MINUTES)
    loss_below = Decimal(
        label=_("Stop at a loss of"), min_value=0, required=False, help_text=_("Leave it empty for no such rule.")
    )
    oscillation = forms.BooleanField(label=_("Stop when the loss only goes up and down"), required=False)


class ImportForm(forms.Form):
    file = forms.FileField(label=_("Model file"), widget=forms.FileInput({"accept": ".zip,.onnx"}))
    note = forms.CharField(label=_("Note"), max_length=250, required=False)
