from django import forms
from django.utils.translation import gettext_lazy as _


class DisplayForm(forms.Form):
    name = forms.CharField(label=_("Screen"), max_length=100, help_text=_("Where it hangs, such as “Control room”."))
