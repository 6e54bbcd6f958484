"""Choosing among alarms, alike in the page, its export and the API."""

import datetime as dt

import django_filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.alarms.models import Alarm, Kind

STATES = {
    "open": (_("Open"), Q(closed=None)),
    "closed": (_("Ended"), ~Q(closed=None)),
    "unacknowledged": (_("Not acknowledged"), Q(acknowledged=None)),
    "escalated": (_("Escalated"), ~Q(escalated=None)),
    "shelved": (_("Shelved"), Q(shelved=True)),
    "false": (_("False alarm"), Q(false_alarm=True)),
}
DAY = {
    "widget": forms.DateInput(attrs={"type": "date"}),
    "input_formats": ["%Y-%m-%d"],
    "validators": [MinValueValidator(dt.date(1970, 1, 1)), MaxValueValidator(dt.date(2999, 1, 1))],
}


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), timezone.get_current_timezone())


class AlarmFilter(django_filters.FilterSet):  # type: ignore[misc]
    """Days are those of the workshop's time zone, and both are included."""

    state = django_filters.ChoiceFilter(
        label=_("State"),
        choices=[(name, label) for name, (label, _query) in STATES.items()],
        empty_label=_("All"),
        method="in_state",
    )
    kind = django_filters.ChoiceFilter(label=_("Kind"), choices=Kind.choices, empty_label=_("All"))
    subject = django_filters.CharFilter(label=_("Place"), max_length=50)
    first_day = django_filters.DateFilter(label=_("From"), method="from_day", **DAY)
    last_day = django_filters.DateFilter(label=_("To"), method="to_day", **DAY)
    search = django_filters.CharFilter(label=_("Name or note"), max_length=100, method="mentioning")

    class Meta:
        model = Alarm
        fields = ()

    def in_state(self, alarms: QuerySet[Alarm], name: str, state: str) -> QuerySet[Alarm]:
        return alarms.filter(STATES[state][1])

    def from_day(self, alarms: QuerySet[Alarm], name: str, day: dt.date) -> QuerySet[Alarm]:
        return alarms.filter(opened__gte=_midnight(day))

    def to_day(self, alarms: QuerySet[Alarm], name: str, day: dt.date) -> QuerySet[Alarm]:
        return alarms.filter(opened__lt=_midnight(day + dt.timedelta(days=1)))

    def mentioning(self, alarms: QuerySet[Alarm], name: str, text: str) -> QuerySet[Alarm]:
        return alarms.filter(Q(name__icontains=text) | Q(note__icontains=text) | Q(false_note__icontains=text))
