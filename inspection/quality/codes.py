"""The ids of parts and batches."""

import unicodedata

from inspection.quality.models.choices import CODE_LENGTH
from vision.errors import InputError


def checked(code: str) -> str:
    code = _tidy(code)
    if len(code) > CODE_LENGTH or not code.isprintable():
        raise InputError(
            "“%(code)s” cannot be an id: it must be plain text of at most %(limit)s characters.",
            code=printable(code)[:30],
            limit=CODE_LENGTH,
        )
    return code


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)


def from_name(name: str) -> str:
    """Whatever a file is called, it makes an id."""
    return _tidy(printable(name))[-CODE_LENGTH:]


def _tidy(text: str) -> str:
    """macOS spells accents in file names otherwise than a spreadsheet does."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def words_of(part: str, batch: str, name: str) -> str:
    """What a search looks through. The part lies between line ends and the batch between tabs."""
    return f"\n{part}\n\t{batch}\t{name}".casefold()
