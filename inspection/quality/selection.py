"""Choosing among records, alike in the pages, the export and the API."""

import datetime as dt
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Max, Min, QuerySet, Sum, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext_lazy as _

from inspection.quality.classes import title_of
from inspection.quality.models import Record, Route, Tally, Tier, Verdict
from inspection.quality.models.products import station_name
from inspection.quality.tallies import DAY
from twin.alarms.filters import DAY as DAY_FIELD
from twin.layout.models import Workshop
from twin.registry.models import Version
from vision.errors import InputError

ALL = [("", _("All"))]
CONCESSION = "concession"
NOT_COUNTED = ("search", "batch", "passed_by")  # tallies know nothing of these
LARGEST_ID = 2**63 - 1


class Selection(forms.Form):
    """Days are those of the workshop's time zone, and both are included."""

    search = forms.CharField(label=_("Part, batch or file"), max_length=100, required=False)
    product = forms.CharField(label=_("Product"), max_length=50, required=False)
    station = forms.CharField(label=_("Station"), max_length=50, required=False)
    shift = forms.CharField(label=_("Shift"), max_length=50, required=False)
    verdict = forms.ChoiceField(
        label=_("Verdict"), choices=[*ALL, *Verdict.choices, (CONCESSION, _("Concession"))], required=False
    )
    label = forms.CharField(label=_("Class"), max_length=100, required=False)
    route = forms.ChoiceField(label=_("Route"), choices=[*ALL, *Route.choices], required=False)
    decided_by = forms.ChoiceField(label=_("Decided by"), choices=[*ALL, *Tier.choices], required=False)
    first_day = forms.DateField(label=_("From"), required=False, **DAY_FIELD)  # type: ignore[arg-type]
    last_day = forms.DateField(label=_("To"), required=False, **DAY_FIELD)  # type: ignore[arg-type]
    batch = forms.CharField(label=_("Batch or coil"), max_length=100, required=False, widget=forms.HiddenInput)
    passed_by = forms.IntegerField(
        label=_("The id of a model version that passed it, with no person's check"),
        min_value=1,
        max_value=LARGEST_ID,
        required=False,
        widget=forms.HiddenInput,
    )

    def __init__(self, workshop: Workshop, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.workshop = workshop
        self.version: Version | None = None

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen.get("first_day") and chosen.get("last_day") and chosen["first_day"] > chosen["last_day"]:
            self.add_error("last_day", _("The period ends before it begins."))
        if chosen.get("passed_by"):
            self.version = Version.objects.filter(workshop=self.workshop, pk=chosen["passed_by"]).first()
            if self.version is None:
                self.add_error(None, _("There is no such model version."))

    def checked(self) -> "Selection":
        for name, errors in self.errors.items():
            raise InputError("%(file)s: %(cause)s", file=name, cause=errors[0])
        return self

    def offer_choices(self) -> None:
        """As lists, for a page. What the address names stays on them, even if it is gone."""
        workshop, plan = self.workshop, self.workshop.plan
        recent = Tally.objects.filter(workshop=workshop, hours=DAY).order_by("-start").values_list("station", "label")
        stations, labels = zip(("", ""), *recent[:3000], strict=True)
        options = {
            "product": dict(workshop.products.values_list("slug", "name")),
            "station": {slug: station_name(workshop, slug) for slug in set(stations)},
            "shift": {shift.slug: shift.name for shift in plan.shifts},
            "label": {label: title_of(label) for label in set(labels)},
        }
        for name, titles in options.items():
            if name in self.fields:
                titles.setdefault(self.data.get(name, ""), self.data.get(name, ""))
                listed = sorted(((key, title) for key, title in titles.items() if key), key=lambda each: each[1])
                self.fields[name].widget = forms.Select(choices=[*ALL, *listed])

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in self.cleaned_data.items() if value})

    @property
    def span(self) -> tuple[dt.datetime | None, dt.datetime | None]:
        first, last = self.cleaned_data["first_day"], self.cleaned_data["last_day"]
        return first and self._midnight(first), last and self._midnight(last + dt.timedelta(days=1))

    def tallies(self, hours: int) -> QuerySet[Tally]:
        rows = Tally.objects.filter(workshop=self.workshop, hours=hours, count__gt=0, **self._facets())
        start, end = self.span
        rows = rows.filter(start__gte=start.timestamp()) if start else rows
        return rows.filter(start__lt=end.timestamp()) if end else rows

    def records(self) -> tuple[QuerySet[Record], int | None]:
        """Newest first, and how many they are where that is quickly known."""
        chosen, end = self.cleaned_data, self.span[1]
        days = self.tallies(DAY).aggregate(first=Min("start"), last=Max("start"), total=Sum("count"))
        if not days["total"]:
            return Record.objects.none(), 0
        first, last = (dt.datetime.fromtimestamp(days[each], dt.UTC) for each in ("first", "last"))
        last += dt.timedelta(hours=25)
        records = Record.objects.filter(time__gte=first, time__lt=min(end or last, last), **self._facets())
        records = records.filter(passed_by=self.version) if self.version else records.filter(workshop=self.workshop)
        for words in filter(None, [chosen["search"], chosen["batch"] and f"\t{chosen['batch']}\t"]):
            records = records.filter(GreaterThan(StrIndex("words", Value(words.casefold())), 0))
        return records.order_by("-time", "-id"), None if any(map(chosen.get, NOT_COUNTED)) else days["total"]

    def _facets(self) -> dict[str, object]:
        chosen = self.cleaned_data
        names = ("station", "shift", "verdict", "label", "route", "decided_by")
        facets = {name: chosen[name] for name in names if chosen.get(name)}
        if chosen.get("verdict") == CONCESSION:
            facets |= {"verdict": Verdict.PASS, "concession": True}
        if chosen["product"]:
            facets["product"] = self.workshop.products.filter(slug=chosen["product"]).first() or 0
        return facets

    def _midnight(self, day: dt.date) -> dt.datetime:
        return dt.datetime.combine(day, dt.time(), self.workshop.tzinfo)


def page_of(records: QuerySet[Record], before: int | None, size: int) -> tuple[list[Record], bool]:
    """Those that follow the record ``before``, and whether there are more. A deep page costs what the first does."""
    if before and (time := Record.objects.filter(pk=min(before, LARGEST_ID)).values_list("time", flat=True).first()):
        records = following(records, before, time)
    ids = list(records.values_list("id", flat=True)[: size + 1])
    return list(in_full(Record.objects.filter(pk__in=ids[:size])).order_by("-time", "-id")), len(ids) > size


def following(records: QuerySet[Record], pk: int, time: dt.datetime) -> QuerySet[Record]:
    return records.filter(time__lte=time).exclude(time=time, id__gte=pk)


def in_full(records: QuerySet[Record]) -> QuerySet[Record]:
    related = records.select_related("workshop", "product", "part__batch", "version")
    return related.defer("version__report").prefetch_related("decisions")
