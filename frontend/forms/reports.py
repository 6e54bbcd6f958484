"""Choosing what a report covers."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from twin.history.calendars import Calendar
from twin.history.periods import OUTSIDE_SHIFTS, Span, checked_period, day_of, midnight
from twin.history.reading import hours_touching
from twin.history.workings import last_night
from twin.layout.models import Workshop
from vision.errors import InputError

PRESETS = {
    "today": _("Today"),
    "night": _("Last night"),
    "yesterday": _("Yesterday"),
    "week": _("7 days"),
    "month": _("30 days"),
    "quarter": _("90 days"),
}
DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "week": (6, 0), "month": (29, 0), "quarter": (89, 0)}  # first, last
CLOCK_FORMAT = "%Y-%m-%dT%H:%M"


def preset_period(name: str, calendar: Calendar, now: float) -> Span:
    if name not in DAYS_BACK:
        return last_night(calendar, now)
    (first, last), today, zone = DAYS_BACK[name], day_of(now, calendar.zone), calendar.zone
    return Span(midnight(today - dt.timedelta(first), zone), midnight(today - dt.timedelta(last - 1), zone))


def _usual_preset(workshop: Workshop, now: float) -> str:
    before_today = Span(0, midnight(day_of(now, workshop.tzinfo), workshop.tzinfo))
    return "week" if hours_touching(workshop, before_today).exists() else "today"


class SpanForm(forms.Form):
    """Its times are those of the workshop's clock."""

    start = forms.DateTimeField(label=_("From"), widget=forms.DateTimeInput({"type": "datetime-local"}, CLOCK_FORMAT))
    end = forms.DateTimeField(label=_("To"), widget=forms.DateTimeInput({"type": "datetime-local"}, CLOCK_FORMAT))

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if "start" in values and "end" in values:
            try:
                values["period"] = checked_period(values["start"].timestamp(), values["end"].timestamp())
            except InputError as error:
                self.add_error("end", error.render(gettext))
        return values


class ReportForm(SpanForm):
    shift = forms.ChoiceField(label=_("Shift"), required=False, widget=forms.Select({"data-submits": True}))
    zone = forms.ChoiceField(label=_("Zone"), required=False, widget=forms.Select({"data-submits": True}))

    def __init__(self, query: Mapping[str, Any], workshop: Workshop, calendar: Calendar, now: float) -> None:
        """Without times of its own, the query's ``period`` names a preset."""
        values = dict(query.items())
        if not (values.get("start") or values.get("end")):
            name = values["period"] if values.get("period") in PRESETS else _usual_preset(workshop, now)
            preset = preset_period(name, calendar, now)
            start, end = (dt.datetime.fromtimestamp(time, workshop.tzinfo) for time in preset)
            values |= {"start": start, "end": end}
        super().__init__(values)
        plan, self.shifts = workshop.plan, calendar.names()
        shifts = [*self.shifts.items(), (OUTSIDE_SHIFTS, gettext("Outside shifts"))]
        self._offer("shift", gettext("All shifts"), shifts if self.shifts else [])
        self._offer("zone", gettext("Whole floor"), [(zone.slug, zone.name) for zone in plan.zones])

    def _offer(self, name: str, everything: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", everything), *choices]


class ShiftReportForm(forms.Form):
    day = forms.DateField(label=_("Day"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    shift = forms.ChoiceField(label=_("Shift"), required=False, widget=forms.Select({"data-submits": True}))

    def __init__(self, query: Mapping[str, Any], calendar: Calendar) -> None:
        super().__init__(query)
        field = self.fields["shift"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [*calendar.names().items(), ("", gettext("Whole day"))]

    def clean_day(self) -> dt.date:
        day: dt.date = self.cleaned_data["day"]
        if not 1970 < day.year < 2099:
            raise forms.ValidationError(gettext("The period must lie between the years 1970 and 2100."))
        return day
