"""Numbers as people type them into forms."""

import re
import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

MARKS = str.maketrans("。\u2212", ".-")  # a Chinese keyboard's full stop, and the minus sign of pasted text


def plain(text: str) -> str:
    """With ASCII digits and marks for full-width ones."""
    return unicodedata.normalize("NFKC", text).translate(MARKS).strip()


class Decimal(forms.FloatField):
    """Takes a decimal point or a decimal comma."""

    def to_python(self, value: Any) -> Any:
        text = plain("" if value is None else str(value))
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            raise forms.ValidationError(_("This could mean two numbers. Write thousands without a comma."))
        return super().to_python(text.replace(",", "."))

    def prepare_value(self, value: Any) -> Any:
        return f"{value:.10g}" if isinstance(value, float) else value
