"""A network camera's address as people type it: a URL, with the user name and password apart or inside it."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote

from vision.errors import InputError
from vision.video.addresses import HIDDEN, check_url, redact

# Up to the last @, since people paste passwords that hold @, / or ? unescaped; but "host:554/" is no password.
CREDENTIALS = re.compile(r"(?s)(?P<scheme>[^:/]+://)(?P<user>[^:/?]*)(?::(?!\d+[/?])(?P<password>.*))?@(?P<rest>[^@]*)")


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)  # some makers put the password in its path or query
    user: str = ""
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, source: str) -> Self:
        found = CREDENTIALS.fullmatch(source)
        if not found:
            return cls(source)
        return cls(found["scheme"] + found["rest"], unquote(found["user"]), unquote(found["password"] or ""))

    @property
    def shown_url(self) -> str:
        return redact(self.url)

    @property
    def source(self) -> str:
        if not (self.user or self.password):
            return self.url
        return self.url.replace("://", f"://{quote(self.user, safe='')}:{quote(self.password, safe='')}@", 1)


def network_source(url: str, user: str, password: str, stored: str = "") -> str:
    """The source for what was typed. Secrets that were left as shown come from ``stored``, for its own host only."""
    typed, old = Address.parse(url.strip()), Address.parse(stored)
    url, user, password = typed.url, typed.user or user, password or typed.password
    if url == old.shown_url:
        url = old.url
    elif HIDDEN in url:
        raise InputError("Part of this address is hidden as ***. To change it, type the whole address again.")
    check_url(url)
    if user and old.password and not password:
        if url.split("/")[:3] != old.url.split("/")[:3]:
            raise InputError("The address now names another device, so type the password again.")
        password = old.password
    return Address(url.replace("@", "%40"), user, password).source
