"""The last guard against a secret in the log, whichever library wrote the line."""

import logging
import re
from typing import TextIO

SECRETS = re.compile(
    r"""(?x)
    \btwin_[\w-]{43}(?![\w-])  # a token, or a wall display's link
    | (?<=/welcome/)[\w.-]+(?=/) | (?<=/password/)[\w-]+/[\w-]+(?=/)  # the links that work once
    | (?<=://)[^\s/:@]*:[^\s/]+(?=@)  # a user name and password in an address
    """
)


class Console(logging.StreamHandler[TextIO]):
    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("***", super().format(record))
