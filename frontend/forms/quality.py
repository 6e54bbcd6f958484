"""What QC staff type."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hitl.review.classes import classes_of
from inspection.quality import codes
from inspection.quality.lists import MOST_PLANNED
from inspection.quality.models import Action, Product, Record, Route, Verdict
from inspection.quality.models.choices import CODE_LENGTH, NOTE_LENGTH
from inspection.quality.products import product_names
from twin.accounts.models import Token
from twin.accounts.roles import Role
from twin.layout.models import Workshop
from twin.number_fields import Decimal
from vision.inspection.results import GOOD


class Percent(Decimal):
    """Typed as a percentage, and cleaned to a share."""

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.strip().rstrip("%％") if isinstance(value, str) else value)

    def clean(self, value: Any) -> Any:
        return round(super().clean(value) / 100, 8)

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(value * 100 if isinstance(value, float) else value)


def offer(form: forms.Form, name: str, choices: list[tuple[str, Any]]) -> None:
    form.fields[name].choices = choices  # type: ignore[attr-defined]


def class_choices(product: Product) -> list[tuple[str, Any]]:
    return [(each.name, each.title) for each in classes_of(product.slot) if each.offered]


class NewProductForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    mm_per_px = Decimal(
        label=_("Millimetres a pixel"),
        required=False,
        min_value=0.0001,
        max_value=100,
        help_text=_("With this, defects have sizes. Photograph a ruler, and divide its length by its pixels."),
    )


class ProductForm(NewProductForm):
    min_confidence = Percent(
        label=_("Least confidence (%)"),
        min_value=50,
        max_value=100,
        help_text=_("Below it, a picture goes to the second-opinion model, and then to a person."),
    )
    deadline_s = Decimal(
        label=_("Deadline (seconds)"),
        min_value=0.05,
        max_value=86_400,
        help_text=_("From the picture to the verdict. A later verdict routes the part to hold. Uploads have none."),
    )
    fail_route = forms.ChoiceField(label=_("Route of a failure that no rule fits"), choices=Route.choices[1:])
    audit_share = Percent(label=_("Passes that a person checks (%)"), min_value=0.1, max_value=100)
    max_escape_rate = Percent(
        label=_("Highest escape rate (%)"),
        min_value=0.01,
        max_value=20,
        help_text=_("The share of defective parts that the model may pass. The shadow lasts until this is shown."),
    )
    trust_failures = forms.BooleanField(
        label=_("Let confident failures stand in shadow"),
        required=False,
        help_text=_("It spares reviewing, but only parts that people check count towards ending the shadow."),
    )


class LimitForm(forms.Form):
    max_anomaly = Decimal(
        label=_("Anomaly limit"),
        min_value=0,
        max_value=100,
        help_text=_("1 is the model's own limit. Lower is stricter."),
    )


class RuleForm(forms.Form):
    label = forms.ChoiceField(label=_("Class"), required=False)
    up_to_mm = Decimal(label=_("Up to (mm)"), required=False, min_value=0.001, max_value=1e6)
    route = forms.ChoiceField(
        label=_("Outcome"),
        initial=Route.REWORK,
        choices=[
            (Route.NEXT, _("Pass, and go on")),
            (Route.REWORK, _("Fail, and rework")),
            (Route.SCRAP, _("Fail, and scrap")),
            (Route.HOLD, _("Fail, and hold")),
        ],
    )

    def __init__(self, data: Any, product: Product) -> None:
        super().__init__(data, prefix="rule")
        offer(self, "label", [("", _("Any defect")), *(each for each in class_choices(product) if each[0] != GOOD)])

    def rule(self) -> dict[str, Any]:
        return {
            **self.cleaned_data,
            "verdict": Verdict.PASS if self.cleaned_data["route"] == Route.NEXT else Verdict.FAIL,
        }


class OverrideForm(forms.Form):
    action = forms.ChoiceField(label=_("What do you decide?"), widget=forms.RadioSelect)
    label = forms.ChoiceField(label=_("What the picture shows"), required=False)
    route = forms.ChoiceField(
        label=_("Route"), required=False, choices=[("", _("By the product's rules")), *Route.choices]
    )
    reason = forms.CharField(label=_("Reason"), max_length=NOTE_LENGTH, widget=forms.Textarea({"rows": 2}))

    def __init__(self, data: Any, record: Record) -> None:
        failed, decided = record.verdict == Verdict.FAIL, record.verdict != Verdict.REVIEW
        actions = [
            (
                Action.CORRECTED,
                record.complete,
                _("Say what the picture really shows. The verdict follows, and the model learns."),
            ),
            (Action.CONCEDED, failed and record.complete, _("Accept the defect under concession. The part goes on.")),
            (Action.REJECTED, not failed, _("Reject the part for something that the picture does not show.")),
            (Action.ROUTED, decided, _("Change its route, or release it from hold.")),
            (
                Action.REPLACED,
                record.part.records.filter(pk__gt=record.pk).exists(),
                _("Let a later inspection replace this."),
            ),
        ]
        possible = [(action.value, words) for action, allowed, words in actions if allowed]
        super().__init__(data, initial={"action": possible[0][0], "label": record.label})
        offer(self, "action", possible)
        offer(self, "label", class_choices(record.product))


class StationForm(forms.Form):
    product = forms.ChoiceField(label=_("Product"))
    batch = forms.CharField(
        label=_("Batch or coil now running"),
        required=False,
        max_length=CODE_LENGTH,
        help_text=_("For parts that are on no imported list and name no batch."),
    )
    camera = forms.ChoiceField(label=_("Camera"), required=False)
    every_s = Decimal(
        label=_("Seconds between pictures"),
        required=False,
        min_value=0.1,
        max_value=86_400,
        help_text=_("Leave it empty to take a picture only when the line, or a person, asks for one."),
    )
    folder = forms.CharField(
        label=_("Watched folder"),
        required=False,
        max_length=500,
        help_text=_("On the edge's machine. A file's name is its part, and a subfolder's name its batch."),
    )
    edge = forms.TypedChoiceField(label=_("Edge that has the folder"), required=False, coerce=int, empty_value=None)

    def __init__(self, data: Any, workshop: Workshop, **options: Any) -> None:
        super().__init__(data, **options)
        self.workshop = workshop
        cameras = sorted(workshop.plan.cameras, key=lambda camera: camera.counts_people)
        edges = Token.objects.filter(role=Role.EDGE, built_in=False, revoked=None)
        offer(self, "product", list(product_names(workshop).items()))
        offer(self, "camera", [("", _("None")), *((camera.slug, camera.name) for camera in cameras)])
        offer(self, "edge", [("", _("This server")), *((str(edge.pk), edge.name) for edge in edges)])
        if not edges:
            del self.fields["edge"]

    def settings(self) -> dict[str, Any]:
        """Raises InputError."""
        fields = dict(self.cleaned_data)
        fields |= {
            "edge": Token.objects.filter(pk=fields.get("edge") or 0).first(),
            "batch": codes.checked(fields["batch"]),
        }
        return fields | {"product": self.workshop.products.get(slug=fields["product"])}


class ListForm(forms.Form):
    file = forms.FileField(
        label=_("CSV or Excel file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"})
    )
    product = forms.ChoiceField(label=_("Product of rows that name none"))

    def __init__(self, data: Any, files: Any, workshop: Workshop) -> None:
        super().__init__(data, files)
        offer(self, "product", list(product_names(workshop).items()))


class PlannedForm(forms.Form):
    planned = forms.IntegerField(
        label=_("Parts planned"),
        required=False,
        min_value=1,
        max_value=MOST_PLANNED,
        help_text=_("There is no certificate until this many have been inspected."),
    )
