import datetime as dt

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_filters import CharFilter, DateFilter, FilterSet

from twin.accounts.models import AuditEntry

DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class AuditFilter(FilterSet):  # type: ignore[misc]
    search = CharFilter(label=_("Search"), method="containing", max_length=250)
    actor = CharFilter(label=_("Who"))
    action = CharFilter(label=_("What"))
    workshop = CharFilter(label=_("Workshop"))
    since = DateFilter(label=_("From"), method="on_days", widget=DATE)
    until = DateFilter(label=_("To"), method="on_days", widget=DATE)

    def containing(self, entries: QuerySet[AuditEntry], name: str, text: str) -> QuerySet[AuditEntry]:
        return entries.filter(Q(subject__icontains=text) | Q(actor__icontains=text) | Q(changes__icontains=text))

    def on_days(self, entries: QuerySet[AuditEntry], name: str, day: dt.date) -> QuerySet[AuditEntry]:
        """Whole days in the current time zone, as a range that the index can serve."""
        day = min(max(day, dt.date(1970, 1, 1)), dt.date(9000, 1, 1))
        if name == "since":
            return entries.filter(time__gte=timezone.make_aware(dt.datetime.combine(day, dt.time.min)))
        return entries.filter(time__lte=timezone.make_aware(dt.datetime.combine(day, dt.time.max)))
