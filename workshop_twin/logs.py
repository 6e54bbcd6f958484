"""The log of every process: one line a message, on standard error."""

import json
import logging
import os
from datetime import UTC, datetime


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
        }
        return json.dumps(fields | ({"exception": self.formatException(record.exc_info)} if record.exc_info else {}))


PLAIN = {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S%z"}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": JsonLines} if os.environ.get("TWIN_LOG_FORMAT", "").lower() == "json" else PLAIN},
    "filters": {"outages": {"()": "workshop_twin.outages.OneLineAMinute"}},
    "handlers": {"console": {"class": "workshop_twin.redaction.Console", "formatter": "line", "filters": ["outages"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},  # it would log whatever was typed as a user name
        "celery": {"level": "ERROR"},  # a traceback for each lost connection; it then says in one line that it retries
        "celery.beat": {"level": "CRITICAL"},
        "channels_redis": {"level": "CRITICAL"},  # a traceback a second while Redis is away; the hub says it once
        "django": {"handlers": [], "level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},  # a line for every try while PostgreSQL is away
        "pymodbus": {"level": "CRITICAL"},  # a line for every try while a PLC is away; its link says it once
        "timm": {"level": "ERROR"},  # it warns of the classifier that a backbone does without
        "twin": {"level": os.environ.get("TWIN_LOG_LEVEL", "INFO").upper()},
    },
}
