"""Products: their rules and limits, and teaching their models."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.forms import Form, model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from pydantic import TypeAdapter, ValidationError

from frontend.forms.quality import LimitForm, NewProductForm, ProductForm, RuleForm, class_choices
from frontend.views.models import refusal_shown
from hitl.training.booking import book, latest_run
from inspection.quality import shadow, teaching
from inspection.quality.api.products import product_or_404
from inspection.quality.classes import learned_classes
from inspection.quality.models import Product, Record
from inspection.quality.products import change_product, create_product, remove_product, set_rules
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.layout.plans import workshop_or_404
from twin.registry.models import Task, Version
from twin.registry.versions import live_version, live_versions
from vision.errors import InputError
from vision.inspection.results import GOOD

RULE_FIELDS = ("label", "up_to_mm", "verdict", "route")
CURVE = TypeAdapter(list[dict[str, float | None]])


def saved(request: HttpRequest, form: Form, save: Callable[[], object]) -> bool:
    """A refusal shows above the form, which keeps what was typed."""
    try:
        if form.is_valid():
            save()
            messages.success(request, _("Saved."))
    except InputError as error:
        form.add_error(None, error.render(_))
    return form.is_valid()


@requires(Role.VIEWER, write=Role.QUALITY)
def products(request: HttpRequest, workshop: str) -> HttpResponse:
    site, form = workshop_or_404(workshop), NewProductForm(request.POST or None)
    if saved(request, form, lambda: create_product(site, actor=request.user, **form.cleaned_data)):
        return redirect("product", workshop, site.products.latest("pk").slug)
    edge, central = live_versions(site, Task.DEFECTS), live_versions(site, Task.CENTRAL)
    rows = [(each, edge.get(each.slug), central.get(each.slug)) for each in site.products.all()]
    withdrawn = Version.objects.filter(workshop=site, task__in=[Task.DEFECTS, Task.CENTRAL], withdrawn__isnull=False)
    passed = dict(Record.objects.filter(passed_by__in=withdrawn).values_list("passed_by").annotate(Count("id")))
    recalls = [(each, passed[each.pk]) for each in withdrawn.defer("report") if each.pk in passed]
    context = {"workshop": site, "form": form, "rows": rows, "recalls": recalls}
    return render(request, "quality/products.html", context)


@requires(Role.VIEWER, write=Role.QUALITY)
def product(request: HttpRequest, workshop: str, product: str) -> HttpResponse:
    found, action, actor = product_or_404(workshop, product), request.POST.get("action"), request.user
    form = ProductForm(request.POST if action == "settings" else None, initial=model_to_dict(found))
    limit_form = LimitForm(request.POST if action == "limit" else None, initial=model_to_dict(found))
    rule_form = RuleForm(request.POST if action == "rule" else None, found)
    if (
        saved(request, form, lambda: _change(request, found, form))
        or saved(request, limit_form, lambda: _change(request, found, limit_form))
        or saved(
            request, rule_form, lambda: set_rules(found, [*found.rules.values(*RULE_FIELDS), rule_form.rule()], actor)
        )
    ):
        return redirect("product", workshop, product)
    if request.method == "POST" and action not in ("settings", "limit", "rule"):
        with refusal_shown(request):
            if action == "remove":
                remove_product(found, actor)
                return redirect("products", workshop)
            if action in ("shadow", "release"):
                shadow.set_shadow(found, action == "shadow", actor)
            elif (rule := request.POST.get("without", "")[:18]).isdecimal():
                set_rules(found, list(found.rules.exclude(pk=rule).values(*RULE_FIELDS)), actor)
        return redirect("product", workshop, product)
    live = live_version(found.slot)
    context = {
        "workshop": found.workshop,
        "product": found,
        "form": form,
        "limit_form": limit_form,
        "rule_form": rule_form,
        "escapes": shadow.escapes_of(found),
        "knows_good": GOOD in learned_classes(live),
    }
    return render(request, "quality/product.html", context | _trade_off(found, live))


def _change(request: HttpRequest, product: Product, form: Form) -> None:
    if change_product(product, form.cleaned_data, request.user).shadow and not product.shadow:
        messages.warning(request, _("It is back in shadow: its escape rate is not shown at these looser limits."))


def _trade_off(product: Product, live: Version | None) -> dict[str, Any]:
    """From the parts that people decided, or else from the model's own report."""
    if curve := shadow.curve_of(product):
        return {"curve": curve, "curve_from_work": True}
    try:
        return {"curve": CURVE.validate_python(live.report.get("curve", []) if live else [])}
    except ValidationError:  # an imported model's report can hold anything
        return {}


@requires(Role.QUALITY)
def teach(request: HttpRequest, workshop: str, product: str) -> HttpResponse:
    found = product_or_404(workshop, product)
    slots = {"edge": found.slot, "central": found.central_slot}
    if slot := slots.get(request.POST.get("train", "")):
        with refusal_shown(request):
            options = {name: name in request.POST for name in ("boxes", "fine")}
            book(slot, request.user, cause=gettext_noop("Examples were added"), now=True, options=options)
        return redirect("teach_product", workshop, product)
    counts, live = teaching.example_counts(found.slot), live_version(found.slot)
    known = learned_classes(live)
    context = {
        "workshop": found.workshop,
        "product": found,
        "classes": [(name, title, counts[name], name in known) for name, title in class_choices(found)],
        "knows_good": GOOD in learned_classes(live),
        "tiers": [
            (name, slot, live_version(slot), latest_run(slot), teaching.obstacle(slot)) for name, slot in slots.items()
        ],
    }
    return render(request, "quality/teach.html", context)
