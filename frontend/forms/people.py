from django import forms
from django.utils.translation import gettext_lazy as _

from hitl.people.models import Tuning
from hitl.people.tuning import FIELDS
from twin.number_fields import Decimal


class TuningForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Tuning
        fields = FIELDS
        field_classes = dict.fromkeys(("audit_percent", "suspect_px", "suspect_percent"), Decimal)
        help_texts = {
            "fit_automatically": _(
                "The teacher labels about an hour's varied frames, and training is booked for off-hours."
            ),
            "audit_percent": _("With 0 there are none, and the teacher does not label the hourly samples."),
            "hourly_samples": _("A month of them is that month's evaluation set. Nothing trains on them."),
        }
