"""Text that cannot be stored is refused at the door: PostgreSQL takes no NUL, and UTF-8 no half of a surrogate pair."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

from vision.errors import InputError

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
ESCAPED = re.compile(rb"\\u(?:0000|[dD][89a-fA-F])")  # as JSON writes them, and whole pairs too


def check_characters(request: HttpRequest, *, form: bool = False) -> None:
    """The address, and a page's form or else a JSON body. Reading a form uses the body up, so the API leaves that."""
    given: dict[str, object] = {"URL": request.path} | dict(request.GET.lists())
    if form:
        given |= dict(request.POST.lists())
    place = next((name for name, value in given.items() if any(_places(value, "field"))), None)
    if place is None and not form and _may_hold_any(request):
        with suppress(ValueError):  # whoever reads the body says what is wrong with it
            place = next(_places(json.loads(request.body), "JSON"), None)
    if place is not None:
        place = UNSTORABLE.sub("?", place.removeprefix("JSON."))[:100]
        raise InputError("%(field)s holds a character that cannot be stored, such as NUL.", field=place)


def _may_hold_any(request: HttpRequest) -> bool:
    length = request.headers.get("Content-Length", "")
    small = length.isdecimal() and int(length) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return request.content_type == "application/json" and small and bool(ESCAPED.search(request.body))


def _places(value: object, place: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(key, place)
            yield from _places(each, f"{place}.{key}")
    elif isinstance(value, str) and UNSTORABLE.search(value):
        yield place
