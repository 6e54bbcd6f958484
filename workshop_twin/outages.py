"""A database that is away, or a full disk, is no bug: callers are told to try again, and the log is spared."""

import errno
import logging
import math
import sys
import time
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_noop
from django.views import defaults

RETRY_AFTER_S = 2
LOG_EVERY_S = 60.0


class Outage(NamedTuple):
    status: int
    words: str


DISK_FULL = Outage(507, gettext_noop("The server's disk is full. Try again when room has been made."))
DATABASE_AWAY = Outage(503, gettext_noop("The database does not answer. Try again in a moment."))


def outage_behind(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    # PostgreSQL's driver gives no code for a connection that it has lost or cannot make.
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None) or "08"
    if code in ("SQLITE_FULL", "53100"):
        return DISK_FULL
    return DATABASE_AWAY if code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "08", "53300", "57P")) else None


def server_error(request: HttpRequest) -> HttpResponse:
    if (outage := outage_behind(sys.exception())) is None:
        return defaults.server_error(request)
    headers = {"Retry-After": str(RETRY_AFTER_S)}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": gettext(outage.words)}, status=outage.status, headers=headers)
    page = render_to_string("500.html", {"cause": gettext(outage.words)})
    return HttpResponse(page, status=outage.status, headers=headers)


class OneLineAMinute(logging.Filter):
    """In place of a traceback from every request and service, which would fill what is left of the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._logged_at: dict[Outage | None, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        outage = outage_behind(error)
        if outage is None and getattr(record, "status_code", 0) != 503:  # which a view answers while Redis is away
            return True
        if time.monotonic() - self._logged_at.get(outage, -math.inf) < LOG_EVERY_S:
            return False
        self._logged_at[outage] = time.monotonic()
        if outage:
            record.msg, record.args = "%s: %s", (record.getMessage(), " ".join(str(error).split()))
            record.exc_info = record.exc_text = None
        return True
