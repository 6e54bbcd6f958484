"""What kind of source an address names, and how to show it without its secrets."""

import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from vision.errors import InputError

# What FFmpeg may open for each scheme. Without such a list, a playlist on a web server could name local files.
PROTOCOLS = {
    "rtsp": "rtsp,tcp,rtp,udp",
    "rtsps": "rtsps,tls,tcp,rtp,udp",
    "http": "http,https,tcp,tls,crypto",
    "https": "http,https,tcp,tls,crypto",
    "rtmp": "rtmp,tcp",
    "rtmps": "rtmps,tls,tcp",
    "srt": "srt",
}
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".wmv", ".mpg", ".mpeg"})
# On a web server most of these are live streams, so only files on disk are known by them.
VIDEO_FILE_SUFFIXES = VIDEO_SUFFIXES | {
    ".3gp",
    ".ts",
    ".mts",
    ".m2ts",
    ".flv",
    ".asf",
    ".dav",
    ".h264",
    ".h265",
    ".hevc",
}
HIDDEN = "***"


def scheme_of(source: str) -> str:
    """In lower case; empty for a path. One letter is a Windows drive."""
    found = re.match(r"([a-z][a-z0-9+.-]+)://|(usb|simulator):", source, re.IGNORECASE)
    return (found[1] or found[2]).lower() if found else ""


def is_recording(source: str) -> bool:
    """A file, on disk or on a web server, which shows the past."""
    scheme = scheme_of(source)
    if scheme in {"http", "https"}:
        return PurePosixPath(source.partition("?")[0]).suffix.lower() in VIDEO_SUFFIXES
    return not scheme


def redact(source: str) -> str:
    """Hide the credentials, wherever the camera's maker puts them: before the host, in the query or in the path."""
    if "://" not in source:
        return source
    # After a whole host, an @ in a field's value is part of that value.
    if parts := re.fullmatch(r"(?s)([^/]*//(?:[^/?]*@)?(?:[\w.-]+|\[[^]/]*\])(?::\d+)?)([/?].*)", source):
        fields = (field.partition("=") for field in re.split(r"(?=[&;])", parts[2]))
        source = parts[1] + "".join(name + mark + (HIDDEN if "@" in value else value) for name, mark, value in fields)
    # Up to the last @, since people paste passwords that hold @, / or ? unescaped.
    source = re.sub(r"(?s)://.*@", f"://{HIDDEN}@", source, count=1)
    source = re.sub(r"(?i)((?:pass\w*?|pwd|secret|token|auth|key)=)[^&;]*", rf"\1{HIDDEN}", source)
    address, mark, query = source.partition("?")
    return address + mark + re.sub(r"(?i)(?<!channel)(?<!subtype)=[^&;]*", f"={HIDDEN}", query)


def check_url(source: str) -> None:
    """Refuse anything but a camera's address."""
    if re.fullmatch(r"(?i)usb:\d{1,3}", source):
        return
    if scheme_of(source) not in PROTOCOLS:
        raise InputError(
            "A camera's address starts with rtsp://, rtsps://, http://, https://, rtmp:// or srt://, "
            "or is usb: and a number."
        )
    try:
        parts = urlsplit(source)
        sound = bool(parts.hostname) and parts.port != 0 and source.isprintable() and "@" not in parts.path
    except ValueError:
        sound = False
    if not sound:
        raise InputError(
            "%(source)s: the host or port is not valid. In a password, write / as %%2F, ? as %%3F and # as %%23.",
            source=redact(source),
        )
