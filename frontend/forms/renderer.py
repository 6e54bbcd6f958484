from typing import Any

from django.forms import NumberInput
from django.forms.renderers import DjangoTemplates


class Renderer(DjangoTemplates):
    """Renders every form with the product's markup."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"

    def get_template(self, template_name: str) -> Any:
        """Every number gets a text box, because a browser's number box drops a comma: "0,5" would arrive as 5."""
        return super().get_template(
            "forms/number.html" if template_name == NumberInput.template_name else template_name
        )
