"""Choosing among items and samples, alike in the pages and the API."""

import django_filters
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from hitl.review.models import Item, Labelled, Sample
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
    first_day = django_filters.DateFilter("taken", "date__gte", label=_("From"))
    last_day = django_filters.DateFilter("taken", "date__lte", label=_("To"))

    class Meta:
        model = Sample
        fields = ()

    def showing(self, samples: QuerySet[Sample], field: str, name: str) -> QuerySet[Sample]:
        return samples.filter(class_names__contains=f"\n{name}\n")
