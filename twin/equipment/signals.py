"""What a register can mean."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from django.utils.translation import gettext_lazy as _

from twin.equipment.modbus.registers import Format

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ZONE_STATES = {"unknown": 0, "ok": 1, "near": 2, "over": 3, "under": 4}
VERDICTS = {"pass": 1, "fail": 2, "review": 3}
ROUTES = {"next": 1, "rework": 2, "scrap": 3, "hold": 4}
NO_COUNT = 65535
LAST_COUNT = 32767  # counters run from 1 to here, which a PLC's signed word can hold

FLAG: tuple[Format, ...] = ("bit", "uint16")
WORD: tuple[Format, ...] = ("uint16", "bit")
NUMBER: tuple[Format, ...] = ("uint16", "uint32", "bit")


class Meaning(NamedTuple):
    label: "StrOrPromise"
    help: "StrOrPromise"
    about: Literal["", "zone", "operation", "station", "inspection"]
    formats: tuple[Format, ...]  # the first is the usual one
    inward: bool = False
    coded: bool = False  # as a bit, it is on while the value is the row's number


MEANINGS = {
    "heartbeat": Meaning(_("Heartbeat"), _("Changes five times a second while the twin is watching."), "", WORD),
    "zone_safe": Meaning(
        _("Zone is safe"),
        _("1 while it is verified, seen live and within its limits. Trust it only while the heartbeat changes."),
        "zone",
        FLAG,
    ),
    "zone_empty": Meaning(_("Zone is safe and empty"), _("1 while it is safe and no one is in it."), "zone", FLAG),
    "zone_pulse": Meaning(_("Safe pulse"), _("Counts up while the zone is safe, and is 0 otherwise."), "zone", WORD),
    "zone_amber": Meaning(_("Amber lamp"), _("1 while it is near a limit, or cannot be called safe."), "zone", FLAG),
    "zone_red": Meaning(_("Red lamp"), _("1 while a limit is broken."), "zone", FLAG),
    "zone_state": Meaning(
        _("Zone state"), _("0 not known, 1 OK, 2 near, 3 over, 4 working alone."), "zone", WORD, coded=True
    ),
    "zone_count": Meaning(_("People in the zone"), _("65535 when it is not known."), "zone", ("uint16",)),
    "verdict": Meaning(_("Verdict"), _("0 none, 1 pass, 2 fail, 3 review."), "inspection", WORD, coded=True),
    "route": Meaning(
        _("Route"), _("0 none, 1 next operation, 2 rework, 3 scrap, 4 hold."), "inspection", WORD, coded=True
    ),
    "verdict_part": Meaning(_("Id of the part judged"), _("Whose verdict this is."), "inspection", ("text",)),
    "accepted": Meaning(_("Trigger accepted"), _("Repeats the trigger as soon as it is read."), "inspection", NUMBER),
    "answered": Meaning(
        _("Verdict ready"),
        _("Repeats the trigger once verdict and route are written. With no trigger, it counts verdicts."),
        "inspection",
        NUMBER,
    ),
    "operation": Meaning(
        _("Operation in progress"),
        _("The PLC selects the operation by the row's number, or by a bit. 0 is normal work."),
        "operation",
        NUMBER,
        inward=True,
    ),
    "part": Meaning(
        _("Id of the part"),
        _("The part that is at the station. Empty or 0 when there is none."),
        "station",
        ("text", "uint32", "uint16"),
        inward=True,
    ),
    "trigger": Meaning(
        _("Inspection trigger"), _("A new number other than 0 asks for an inspection."), "inspection", NUMBER, True
    ),
}
