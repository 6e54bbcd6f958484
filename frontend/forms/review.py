from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from hitl.review.keeping import SETTINGS
from hitl.review.models import Keeping

MOST_OPTIONS = 200


class Tab(NamedTuple):
    task: str
    title: str
    count: int  # type: ignore[assignment]
    current: bool


class KeepingForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Keeping
        fields = SETTINGS


def counts_by(rows: QuerySet[Any], column: str) -> dict[str, int]:
    return dict(rows.order_by().values_list(column).annotate(count=Count("pk")))


def offer_values(
    form: forms.Form, name: str, counts: Mapping[str, int], title: Callable[[str], str], *, blank: bool = True
) -> None:
    """Make a filter a list of the values that there are. With nothing to choose between, it is hidden."""
    chosen = form.data.get(name, "")
    values = [value for value in dict.fromkeys([chosen, *counts]) if value][:MOST_OPTIONS]
    options = sorted(((value, f"{title(value)} ({counts.get(value, 0)})") for value in values), key=lambda one: one[1])
    if len(options) > 1 or (chosen and blank):
        form.fields[name].widget = forms.Select({"data-submits": True}, [("", _("All"))] * blank + options)
    else:
        form.fields[name].widget = forms.HiddenInput()
