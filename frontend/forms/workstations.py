"""A workstation's set-up, and how it is trained, as people type them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hitl.teaching.models import Variant
from hitl.training.booking import LONGEST_MINUTES
from twin.number_fields import Decimal
from twin.workstations.benches import MOST_KEEP_DAYS, SetUp
from twin.workstations.models import Bench
from twin.workstations.procedures import ONE_LINE

EDGES = ("left", "top", "right", "bottom")


class SetUpForm(forms.Form):
    camera = forms.ChoiceField(label=_("Camera"), required=False)
    left = Decimal(label=_("Left (%)"), min_value=0, max_value=100)
    top = Decimal(label=_("Top (%)"), min_value=0, max_value=100)
    right = Decimal(label=_("Right (%)"), min_value=0, max_value=100)
    bottom = Decimal(label=_("Bottom (%)"), min_value=0, max_value=100)
    hands = forms.BooleanField(
        label=_("Use hand joints"),
        required=False,
        help_text=_(
            "For actions that differ only in the fingers. It needs a close view, and applies from the next training."
        ),
    )
    part_prefix = forms.RegexField(
        ONE_LINE,
        label=_("Number the parts, starting with"),
        required=False,
        max_length=50,
        help_text=_("For parts whose id no scanner or PLC gives. Empty: they have no id."),
    )
    keep_days = forms.IntegerField(
        label=_("Days to keep cycles"),
        min_value=1,
        max_value=MOST_KEEP_DAYS,
        help_text=_("The timeline is kept for 30 days at most."),
    )

    def __init__(self, data: Any, bench: Bench, camera: str | None = None) -> None:
        edges = {edge: round(100.0 * share, 1) for edge, share in zip(EDGES, bench.region, strict=True)}
        initial = SetUp.model_validate(bench).model_dump() | edges
        super().__init__(data, initial=initial | {"camera": camera} if camera else initial)
        cameras = sorted(bench.workshop.plan.cameras, key=lambda each: each.counts_people)
        choices = [("", _("None: not watched")), *((each.slug, each.name) for each in cameras)]
        self.fields["camera"].choices = choices  # type: ignore[attr-defined]

    def wanted(self) -> SetUp:
        fields = dict(self.cleaned_data)
        return SetUp.model_validate({"region": [round(fields.pop(edge) / 100, 4) for edge in EDGES], **fields})


class TrainForm(forms.Form):
    minutes = Decimal(label=_("At most (minutes)"), min_value=0.5, max_value=LONGEST_MINUTES)


class TrainActionsForm(TrainForm):
    variant = forms.ChoiceField(
        label=_("Network"),
        choices=Variant.choices,
        help_text=_("Attention also looks at the tools, so it tells apart actions that move alike."),
    )
    own_encoder = forms.TypedChoiceField(
        label=_("Tool encoder"),
        choices=[("False", _("ImageNet backbone")), ("True", _("Trained on this workstation's tools"))],
        coerce=lambda chosen: chosen == "True",
        required=False,
        help_text=_("Only attention uses it. Train your own under Tools."),
    )
    field_order = ["variant", "own_encoder"]
