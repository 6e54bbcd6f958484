"""Reading and writing the workshop file. Each fault is told in one line that says where it is."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from twin.plan.shapes import Value
from twin.plan.workshop import Plan
from vision.errors import InputError
from vision.invalid import cause_of

MAX_FILE_MB = 300  # room for a backdrop and a hall model, which an export carries
NOTE_KEY = re.compile(r"(?i)comments?|notes?|remarks?|description|[$_/#].*|x-.*")


def read_plan(path: Path) -> Plan:
    """The workshop in a file. Sources stay as they are written."""
    document = read_document(path)
    with naming(path):
        return parse_plan(document)


def read_document(path: Path) -> Any:
    with naming(path):
        try:
            with path.open("rb") as file:
                return decode(file.read(MAX_FILE_MB * 2**20 + 1))
        except OSError as error:
            raise InputError("%(cause)s", cause=error.strerror) from error


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the fault."""
    try:
        yield
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=path, cause=error) from error


def decode(data: bytes) -> Any:
    """JSON, in any of the Unicode encodings, with or without a byte order mark."""
    if len(data) > MAX_FILE_MB * 2**20:
        raise InputError("The file is larger than %(limit)s MB.", limit=MAX_FILE_MB)
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            "Not valid JSON at line %(line)s, column %(column)s: %(cause)s.",
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        ) from error
    except UnicodeDecodeError as error:
        raise InputError("Not UTF-8 text. Save the file as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply, or holds a number that is too long.") from error


def parse_plan(document: object) -> Plan:
    """A key that means nothing here is a fault, lest a misspelt limit be dropped unnoticed. Notes are allowed."""
    if not isinstance(document, dict):
        raise InputError("Not a workshop: expected a JSON object with slug, name, floor, cameras and zones.")
    document = {key: value for key, value in document.items() if key != "assets"}  # see twin.layout.transfer
    try:
        try:
            return Plan.model_validate(document, extra="forbid")
        except ValidationError as error:
            faults = [fault for fault in error.errors() if _is_stray(fault)]
            if faults:
                raise _describe(faults[0], document) from error
        return Plan.model_validate(document)
    except ValidationError as error:
        raise _describe(error.errors()[0], document) from error


def checked(plan: Plan) -> Plan:
    """The plan, validated afresh: ``model_copy`` checks nothing. Walls are never copied, and may be 50,000."""
    return parse_plan(plan.model_dump(exclude={"walls"}, warnings=False) | {"walls": plan.walls})


def plan_document(plan: Plan) -> dict[str, Any]:
    """What ``parse_plan`` reads back as the same plan."""
    return {"format": plan.format, **plan.model_dump(mode="json", exclude_none=True)}


def document_text(document: object) -> str:
    """Indented JSON, with each point on one line."""
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError("The key “%(key)s” is given twice in one object.", key=key[:100])
    return fields


def _is_stray(fault: ErrorDetails) -> bool:
    return fault["type"] == "extra_forbidden" and not NOTE_KEY.fullmatch(str(fault["loc"][-1]))


def _describe(fault: ErrorDetails, document: object) -> InputError:
    """Never quotes a value: it might be a camera's password."""
    steps = [step for step in fault["loc"] if not str(step).startswith("by ")]  # the tags of a calibration's forms
    where = _place(steps, document)
    match fault["type"]:
        case "extra_forbidden":
            key = str(steps[-1])
            known = {field for model in _models(Value) for field in model.model_fields} - {key}
            for guess in get_close_matches(key.lower(), known, 1, 0.7):
                return InputError("%(where)s: unknown key. Did you mean “%(key)s”?", where=where, key=guess)
            return InputError("%(where)s: unknown key.", where=where)
        case "missing":
            return InputError("%(where)s is missing.", where=where)
        case "string_pattern_mismatch":
            return InputError("%(where)s: use 1 to 50 letters (a–z), digits, hyphens or underscores.", where=where)
        case "date_from_datetime_parsing" | "date_from_datetime_inexact" | "date_parsing":
            return InputError("%(where)s: write a date as year-month-day, such as 2027-01-15.", where=where)
        case "time_parsing":
            return InputError("%(where)s: write a time as hours:minutes, such as 06:00.", where=where)
    return InputError("%(where)s: %(cause)s", where=where, cause=cause_of(fault))


def _place(steps: Sequence[int | str], part: Any) -> str:
    """A path such as ``zones[press].polygon[2]``, with an item's slug where it has one."""
    place = ""
    for step in steps:
        try:
            part = part[step]
        except (LookupError, TypeError):
            part = None
        slug = part.get("slug") if isinstance(part, dict) else None
        label = str(slug if isinstance(step, int) and slug and isinstance(slug, str) else step)[:50]
        place += f"[{label}]" if isinstance(step, int) else f".{label}"
    return place.removeprefix(".")


def _models(base: type[Value]) -> Iterator[type[Value]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)
