from django import forms
from django.utils.translation import gettext_lazy as _

from inspection.quality.models.archives import MOST_DAYS


class ArchiveForm(forms.Form):
    folder = forms.CharField(
        label=_("Folder on the server"),
        max_length=500,
        help_text=_("Its whole path, such as /mnt/archive. Best on another disk or a network drive."),
    )
    after_days = forms.IntegerField(label=_("Move pictures older than (days)"), min_value=1, max_value=MOST_DAYS)
