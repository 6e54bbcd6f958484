"""The log of every process: one line a message, on standard error."""

import os

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S%z"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},  # it would log whatever was typed as a user name
        "channels_redis": {"level": "CRITICAL"},  # a traceback a second while Redis is away; the hub says it once
        "django": {"handlers": [], "level": "ERROR"},
        "pymodbus": {"level": "CRITICAL"},  # a line for every try while a PLC is away; its link says it once
        "twin": {"level": os.environ.get("TWIN_LOG_LEVEL", "INFO").upper()},
    },
}
