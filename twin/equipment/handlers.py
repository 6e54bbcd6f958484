"""Where later apps hear the line's inputs. They register in ``AppConfig.ready``."""

from collections.abc import Callable
from typing import TypeAlias

from twin.equipment.models import Trigger
from twin.layout.models import Workshop

PartHandler: TypeAlias = Callable[[Workshop, str, str], None]
TriggerHandler: TypeAlias = Callable[[Trigger], None]

part_handlers: list[PartHandler] = []
trigger_handlers: list[TriggerHandler] = []


def on_part(handler: PartHandler) -> None:
    """Hear a station's slug and the id of the part that is now there; "" when there is none or it is not known."""
    part_handlers.append(handler)


def on_trigger(handler: TriggerHandler) -> None:
    """Start an inspection and return at once. An InputError refuses it, and the part is held."""
    trigger_handlers.append(handler)
