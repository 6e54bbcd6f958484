"""Stores the plan editor's work."""

from typing import Any

from twin.accounts.audit import Actor
from twin.drawings.merging import Conflict, Side, drawn_on, merge
from twin.layout.assets import asset_path, assets_of
from twin.layout.models import Workshop
from twin.layout.plans import edit_plan
from twin.plan.workshop import Plan
from vision.errors import InputError


class Conflicting(Exception):
    def __init__(self, conflicts: list[Conflict], version: int) -> None:
        self.conflicts = conflicts
        self.version = version


def save_drawing(
    workshop: Workshop,
    drawing: dict[str, Any],
    base_version: int,
    actor: Actor,
    *,
    prefer: Side | None = None,
    seen_version: int | None = None,
) -> bool:
    """Returns whether others had saved since the base version.

    A preference settles only the conflicts that its owner was shown, those with ``seen_version``.
    """
    if (base := workshop.versions.defer("document").filter(number=base_version).first()) is None:
        raise InputError("The workshop has no version %(version)s. Reload the page.", version=base_version)

    drawn, overtaken = drawn_on(base.plan, drawing), False  # before the lock, which also holds up alarms

    def change(newest: Plan) -> Plan:
        nonlocal overtaken
        overtaken = workshop.version != base_version
        merged, conflicts = merge(base.plan, drawn, newest, prefer or "mine")
        if conflicts and not (prefer and seen_version == workshop.version):
            raise Conflicting(conflicts, workshop.version)
        for asset in set(assets_of(merged)) - set(assets_of(newest)):
            if asset_path(workshop.slug, asset) is None:
                raise InputError("The picture or model is no longer on the server. Upload it again.")
        return merged

    edit_plan(workshop, change, actor)
    return overtaken
