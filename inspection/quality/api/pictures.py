"""Stored pictures as answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from django.utils.translation import gettext
from rest_framework.exceptions import APIException

from inspection.quality.shelves import Unreachable
from vision.errors import InputError


class ArchiveAway(APIException):
    status_code = 503


@contextmanager
def fetching_picture() -> Iterator[None]:
    try:
        yield
    except Unreachable as error:
        raise ArchiveAway(error.render(gettext)) from error
    except InputError as error:
        raise Http404 from error
