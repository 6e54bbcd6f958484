"""Limits, operations and crowd rules as people type them. Each form gives fields as the workshop file has them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from twin.number_fields import Decimal
from twin.plan.limits import MAX_DELAY_S, MAX_PEOPLE, MAX_RELAXED_S, MAX_STAY_S, Zone
from twin.plan.shapes import Value

MINUTES = {"max_stay_min": "max_stay_s", "lasts_min": "lasts_s", "escalate_after_min": "escalate_after_s"}


class PlanForm(forms.Form):
    """Edits one value of a plan. Fields named in ``MINUTES`` are stored as seconds."""

    def __init__(self, data: Any = None, *, value: Value | None = None) -> None:
        initial = value.model_dump() if value else {}
        minutes = {name: initial[stored] / 60 for name, stored in MINUTES.items() if initial.get(stored) is not None}
        super().__init__(data, initial=initial | minutes)

    def plan_fields(self) -> dict[str, Any]:
        fields = dict(self.cleaned_data)
        for name in MINUTES.keys() & fields.keys():
            minutes = fields.pop(name)
            fields[MINUTES[name]] = None if minutes is None else round(minutes * 60, 3)
        return fields


class LimitsForm(PlanForm):
    max_people = forms.IntegerField(
        label=_("Most people allowed"),
        required=False,
        min_value=0,
        max_value=MAX_PEOPLE,
        help_text=_("More than this raises an alarm."),
    )
    warn_people = forms.IntegerField(
        label=_("Warn from"),
        required=False,
        min_value=1,
        max_value=MAX_PEOPLE,
        help_text=_("Shows “near limit”. Empty: when the zone is full."),
    )
    max_density = Decimal(
        label=_("Most people per m²"), required=False, min_value=0.001, max_value=100, help_text=_("Empty: no limit.")
    )
    max_stay_min = Decimal(
        label=_("Longest stay (minutes)"),
        required=False,
        min_value=0.01,
        max_value=MAX_STAY_S // 60,
        help_text=_("Of any one person."),
    )
    no_lone_working = forms.BooleanField(
        label=_("No working alone"),
        required=False,
        help_text=_("One person alone raises an alarm. An empty zone is fine."),
    )
    no_entry = forms.BooleanField(
        label=_("No entry"), required=False, help_text=_("Anyone in the zone raises an alarm at once.")
    )

    def clean(self) -> None:
        most, warn = self.cleaned_data.get("max_people"), self.cleaned_data.get("warn_people")
        if most is not None and warn is not None and warn > max(most, 1):
            self.add_error("warn_people", _("A warning above the most people allowed would come after the alarm."))
        if most == 1 and self.cleaned_data.get("no_lone_working"):
            self.add_error("no_lone_working", _("With room for only one, anyone who enters would raise an alarm."))


class DelaysForm(PlanForm):
    hold_s = Decimal(
        label=_("Alarm after (seconds)"),
        initial=1.0,
        min_value=0,
        max_value=MAX_DELAY_S,
        help_text=_("A shorter breach raises no alarm."),
    )
    release_s = Decimal(
        label=_("Clear after (seconds)"),
        initial=3.0,
        min_value=0,
        max_value=MAX_DELAY_S,
        help_text=_("So that someone briefly hidden does not end it."),
    )


class ZoneForm(DelaysForm, LimitsForm):
    def __init__(self, data: Any = None, *, zone: Zone) -> None:
        super().__init__(data, value=zone)


class OperationForm(LimitsForm):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Such as “Pressing” or “Maintenance”."))
    lasts_min = Decimal(
        label=_("If it relaxes a limit, end it after (minutes)"),
        initial=60.0,
        min_value=0.1,
        max_value=MAX_RELAXED_S // 60,
        help_text=_("So that a relaxed limit cannot be left on by mistake."),
    )

    def __init__(self, data: Any = None, *, value: Value) -> None:
        """A new operation starts from the zone's own limits, so that none is dropped by oversight."""
        super().__init__(data, value=value)
        if isinstance(value, Zone):
            del self.initial["name"]


class CrowdRuleForm(DelaysForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    max_people = forms.IntegerField(label=_("Most people allowed"), min_value=1, max_value=MAX_PEOPLE)
    radius_m = Decimal(
        label=_("Within a radius of (metres)"),
        min_value=0.1,
        max_value=100,
        help_text=_("Of any point on the floor, in a zone or not."),
    )


class SwitchForm(forms.Form):
    minutes = Decimal(
        label=_("For (minutes)"),
        required=False,
        min_value=0.1,
        max_value=MAX_RELAXED_S // 60,
        help_text=_("Empty: as long as it may last."),
    )
    overrides_shift = forms.BooleanField(
        label=_("Override the shift calendar"),
        required=False,
        help_text=_("Otherwise, where the two disagree, the stricter limits apply."),
    )

    def __init__(self, data: Any = None, *, zone: Zone, selected: str | None = None) -> None:
        super().__init__(data, initial={"operation": selected})
        self.fields["operation"] = forms.ChoiceField(
            label=_("Operation"),
            required=False,
            choices=[("", _("Normal work")), *((operation.slug, operation.name) for operation in zone.operations)],
        )
