"""Adding, renaming and removing a workshop."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from twin.layout.models import Workshop
from twin.number_fields import Decimal
from twin.plan.files import MAX_FILE_MB
from twin.plan.workshop import WIDEST_FLOOR_M


@cache
def time_zones() -> list[tuple[str, str]]:
    """Those named after places; an offset such as Etc/GMT+8 has the opposite sign to the one people expect."""
    places = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [(name, name.replace("_", " ")) for name in ("UTC", *places)]


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, show_hidden_initial=True)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), show_hidden_initial=True, help_text=_("Shifts, alarms and reports go by this clock.")
    )

    def __init__(self, data: Any = None, workshop: Workshop | None = None) -> None:
        super().__init__(data, initial={"name": workshop.name, "time_zone": workshop.time_zone} if workshop else None)
        own = {workshop.time_zone: workshop.time_zone} if workshop else {}
        field = self.fields["time_zone"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list((own | dict(time_zones())).items())


class NewWorkshopForm(NameForm):
    start = forms.ChoiceField(
        label=_("Floor plan"),
        widget=forms.RadioSelect,
        initial="file",
        choices=[
            ("file", _("I have a DXF, a PDF or a picture")),
            ("rectangle", _("Start from a rectangle")),
            ("camera", _("None yet: try a camera or video first")),
        ],
    )
    width_m = Decimal(label=_("Width (m)"), required=False, min_value=1, max_value=WIDEST_FLOOR_M)
    depth_m = Decimal(label=_("Depth (m)"), required=False, min_value=1, max_value=WIDEST_FLOOR_M)

    def clean_name(self) -> str:
        name = str(self.cleaned_data["name"])
        if Workshop.objects.filter(name__iexact=name).exists():
            raise forms.ValidationError(_("There is already a workshop with this name."))
        return name

    def clean(self) -> None:
        for name in ("width_m", "depth_m"):
            if self.cleaned_data.get("start") != "rectangle":
                self.errors.pop(name, None)  # the field is hidden
            elif name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, _("Enter the size of the floor."))

    def size_m(self) -> tuple[float, float] | None:
        values = self.cleaned_data
        return (values["width_m"], values["depth_m"]) if values["start"] == "rectangle" else None


class WorkshopFileForm(forms.Form):
    file = forms.FileField(label=_("Workshop file"), widget=forms.FileInput({"accept": ".json"}))

    def content(self) -> bytes:
        """Just enough past the limit for the reader to refuse it."""
        return bytes(self.cleaned_data["file"].read(MAX_FILE_MB * 2**20 + 1))
