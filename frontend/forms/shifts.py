import datetime as dt
from typing import Any

from django import forms
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _

from frontend.forms.limits import PlanForm
from twin.plan.shifts import Shift
from twin.plan.workshop import Plan

ZONE = "zone-"
MOST_DAYS = 366


class ShiftForm(PlanForm):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Such as “Early” or “Night”."))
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
        initial=[0, 1, 2, 3, 4],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any = None, *, plan: Plan, value: Shift | None) -> None:
        super().__init__(data, value=value)
        for zone in plan.zones:
            if zone.operations:
                self.fields[ZONE + zone.slug] = forms.ChoiceField(
                    label=zone.name,
                    required=False,
                    choices=[("", _("Selects nothing")), *((each.slug, each.name) for each in zone.operations)],
                    initial=value and value.operations.get(zone.slug),
                )

    def zone_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(ZONE)]

    def plan_fields(self) -> dict[str, Any]:
        fields = super().plan_fields()
        selected = {field.name.removeprefix(ZONE): fields.pop(field.name) for field in self.zone_fields()}
        return fields | {"operations": {zone: operation for zone, operation in selected.items() if operation}}


class HolidayForm(forms.Form):
    first = forms.DateField(label=_("From"), widget=forms.DateInput({"type": "date"}), input_formats=["%Y-%m-%d"])
    last = forms.DateField(
        label=_("To (optional)"), required=False, widget=forms.DateInput({"type": "date"}), input_formats=["%Y-%m-%d"]
    )

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day is before the first."))
        elif first and last and (last - first).days >= MOST_DAYS:
            self.add_error("last", _("Give at most a year at a time."))

    def days(self) -> list[str]:
        first = self.cleaned_data["first"]
        count = ((self.cleaned_data["last"] or first) - first).days + 1
        return [(first + dt.timedelta(days=number)).isoformat() for number in range(count)]
