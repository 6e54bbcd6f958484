"""Choosing among items and samples, alike in the pages and the API."""

import datetime as dt

import django_filters
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hitl.review.models import Item, Labelled, Sample
from twin.alarms.filters import DAY
from twin.registry.models import Task


class _Common(django_filters.FilterSet):  # type: ignore[misc]
    task = django_filters.ChoiceFilter(choices=Task.choices)
    subject = django_filters.CharFilter(label=_("Product or workstation"), max_length=100)
    reason = django_filters.CharFilter(label=_("Reason"), max_length=30)
    camera = django_filters.CharFilter(label=_("Camera"), max_length=100)


class ItemFilter(_Common):
    class Meta:
        model = Item
        fields = ()


class SampleFilter(_Common):
    labelled = django_filters.ChoiceFilter(label=_("Labels"), choices=Labelled.choices, empty_label=_("All"))
    shows = django_filters.CharFilter(label=_("Class"), max_length=100, method="showing")
    first_day = django_filters.DateFilter("taken__gte", label=_("From"), method="by_day", **DAY)
    last_day = django_filters.DateFilter("taken__lte", label=_("To"), method="by_day", **DAY)

    class Meta:
        model = Sample
        fields = ()

    def by_day(self, samples: QuerySet[Sample], lookup: str, day: dt.date) -> QuerySet[Sample]:
        """Whole days in the workshop's zone, as a range that the index can serve."""
        end = dt.time.min if lookup.endswith("gte") else dt.time.max
        return samples.filter(**{lookup: timezone.make_aware(dt.datetime.combine(day, end))})

    def showing(self, samples: QuerySet[Sample], field: str, name: str) -> QuerySet[Sample]:
        return samples.filter(class_names__contains=f"\n{name}\n")
