"""Files that could not be inspected, where no request is waiting to be told so."""

from django.conf import settings
from django.utils import translation

from inspection.quality.codes import printable
from inspection.quality.models import Refusal, Upload
from twin.layout.models import Workshop
from vision.errors import InputError


def refuse(workshop: Workshop, key: str, error: InputError, station: str = "", upload: Upload | None = None) -> None:
    cause = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            cause[language] = printable(error.render(translation.gettext))[:1000]
    Refusal.objects.get_or_create(
        workshop=workshop, key=key, defaults={"cause": cause, "station": station, "upload": upload}
    )


def wording(refusal: Refusal) -> str:
    return str(refusal.cause.get(translation.get_language()) or refusal.cause[settings.LANGUAGE_CODE])
