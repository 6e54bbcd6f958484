"""A rig's set-up, and a scan plan."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspection.quality.stations import places_of
from inspection.rig.handshake import REGISTERS
from inspection.rig.models import Rig, ScanPlan
from inspection.rig.paths import FARTHEST_MM, MAX_FEED, MAX_STOPS, Layout, Position
from twin.equipment.modbus.device import Connection
from twin.equipment.modbus.forms import ConnectionForm
from twin.equipment.modbus.registers import ADDRESSES
from twin.number_fields import Decimal, plain
from vision.errors import InputError

OWN_CODES = (2, 3, 4, 5, 6, 7, 8, 9, 30, 98, 99)  # they end the program, or work the spindle, tools or coolant
NUMBER = r"([-+]?\d+(?:[.,]\d+)?)"
POSITION = re.compile(rf"X?\s*{NUMBER}(?:\s*;\s*|,?\s+|\s*(?=Y))Y?\s*{NUMBER}", re.IGNORECASE)


def millimetres(label: Any, least: float = -FARTHEST_MM, **options: Any) -> Decimal:
    return Decimal(label=label, min_value=least, max_value=FARTHEST_MM, **options)


def feed(label: Any, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=MAX_FEED, **options)


class RigForm(ConnectionForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    station = forms.ChoiceField(
        label=_("Inspection station"), help_text=_("The rig carries its camera, and its product judges the pictures.")
    )
    first_register = forms.IntegerField(
        label=_("First holding register"),
        min_value=0,
        max_value=ADDRESSES - REGISTERS,
        help_text=_("The handshake takes 21 from here. They count from 0."),
    )
    x_min = millimetres(_("Least X (mm)"))
    x_max = millimetres(_("Greatest X (mm)"))
    y_min = millimetres(_("Least Y (mm)"))
    y_max = millimetres(_("Greatest Y (mm)"))
    max_feed = feed(_("Highest feed (mm/min)"))
    jog_feed = feed(_("Feed for jogging (mm/min)"))
    settle_s = Decimal(
        label=_("Settling time (s)"),
        min_value=0,
        max_value=30,
        help_text=_("Still for this long before a picture. Include the camera's delay."),
    )
    stop_code = forms.IntegerField(
        label=_("M code for a stop"),
        min_value=0,
        max_value=999,
        help_text=_("Where the program waits for a picture. M0 is the standard stop."),
    )
    y_up = forms.BooleanField(
        label=_("Y runs up the camera's picture"), required=False, help_text=_("X must run to its right.")
    )

    def __init__(self, rig: Rig, data: Any = None) -> None:
        self.rig = rig
        own = {name: getattr(rig, name) for name in self.base_fields if hasattr(rig, name)}
        super().__init__(data, initial=own | rig.connection)
        taken = set(rig.workshop.rigs.exclude(pk=rig.pk).values_list("station", flat=True))
        self.stations = [(slug, place.name) for slug, place in places_of(rig.workshop).items() if slug not in taken]
        self.fields["station"].choices = self.stations  # type: ignore[attr-defined]
        for name in (*Connection.model_fields, "first_register") if rig.simulated else ():
            del self.fields[name]

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        for axis in "xy":
            if values[f"{axis}_max"] <= values[f"{axis}_min"]:
                self.add_error(f"{axis}_max", _("This must be more than the least."))
        if values["jog_feed"] > values["max_feed"]:
            self.add_error("jog_feed", _("This cannot be above the highest feed."))
        if values["stop_code"] in OWN_CODES:
            self.add_error("stop_code", _("Machines give this code another meaning."))

    def filled(self) -> Rig:
        values = dict(self.cleaned_data)
        self.rig.connection = {name: values.pop(name) for name in Connection.model_fields if name in values}
        for name, value in values.items():
            setattr(self.rig, name, value)
        return self.rig


class PlanForm(forms.Form):
    layout: Layout

    name = forms.CharField(label=_("Name"), max_length=100)
    kind = forms.ChoiceField(
        label=_("Stops"),
        choices=[("grid", _("A grid over the whole plate")), ("taught", _("Taught positions"))],
        initial="grid",
        widget=forms.RadioSelect,
    )
    plate_x = millimetres(_("Plate along X (mm)"), 1)
    plate_y = millimetres(_("Plate along Y (mm)"), 1)
    view_x = millimetres(_("Field of view, X (mm)"), 1)
    view_y = millimetres(_("Field of view, Y (mm)"), 1)
    origin_x = millimetres(_("Plate corner at X (mm)"), initial=0)
    origin_y = millimetres(_("Plate corner at Y (mm)"), initial=0)
    overlap = Decimal(label=_("Overlap (%)"), min_value=0, max_value=90, initial=20)
    feed = feed(_("Feed (mm/min)"), initial=3000)
    taught = forms.CharField(
        label=_("Taught positions"),
        required=False,
        max_length=40 * MAX_STOPS,
        widget=forms.Textarea({"rows": 6, "class": "mono", "placeholder": "X120 Y80"}),
        help_text=_("One on each line, in any order. The operator's panel can teach them too."),
    )

    def __init__(self, plan: ScanPlan, data: Any = None) -> None:
        like = plan if plan.pk else plan.rig.plans.order_by("id").last()  # the same lens, and the same fixture
        initial: dict[str, Any] = {"name": plan.name}
        if like:
            layout = like.layout
            for name, pair in {"plate": layout.plate_mm, "view": layout.view_mm, "origin": layout.origin_mm}.items():
                initial |= {f"{name}_{axis}": f"{side:.10g}" for axis, side in zip("xy", pair, strict=True)}
            initial |= {"overlap": f"{layout.overlap * 100:.10g}", "feed": layout.feed}
            if plan.pk:
                initial |= {"kind": layout.kind, "taught": "\n".join(f"X{x:.10g} Y{y:.10g}" for x, y in layout.taught)}
        super().__init__(data, initial=initial)

    def clean_taught(self) -> list[Position]:
        positions = []
        for number, line in enumerate(self.cleaned_data["taught"].splitlines(), 1):
            if line := plain(line):
                found = POSITION.fullmatch(line) or re.fullmatch(r"([-+]?\d+(?:\.\d+)?),([-+]?\d+(?:\.\d+)?)", line)
                sides = [float(side.replace(",", ".")) for side in found.groups()] if found else []
                if not sides or max(map(abs, sides)) > FARTHEST_MM:
                    raise forms.ValidationError(
                        _("Line %(line)s is not a position such as X120 Y80.") % {"line": number}
                    )
                positions.append((sides[0], sides[1]))
        return positions

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors.keys() - {"name"}:
            return
        pairs = {f"{name}_mm": (values[f"{name}_x"], values[f"{name}_y"]) for name in ("plate", "view", "origin")}
        rest = {name: values[name] for name in ("kind", "feed", "taught")}
        try:
            self.layout = Layout.model_validate(pairs | rest | {"overlap": values["overlap"] / 100})
        except InputError as error:
            self.add_error(None, error.render(gettext))
