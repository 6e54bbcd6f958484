"""Keeping old models from filling the disk. Their rows and scores stay."""

import shutil
import threading
import time
from collections import defaultdict
from datetime import UTC, datetime

from twin.layout.installation import owns_media
from twin.registry import store
from twin.registry.models import Origin, Version

KEPT_SERVED = 5  # a slot's versions that were live most lately
KEPT_MONTHS = 12  # the last to go live in each month, for the drift chart
KEPT_UNUSED = 3  # and its newest that never were
GRACE_S = 3600.0  # for a folder whose row is about to be written, and a version that someone is about to deploy
EVERY_S = 1800.0


def keep_tidy(stop: threading.Event) -> None:
    while not stop.wait(EVERY_S):
        clear_unused(time.time())


def clear_unused(now: float) -> None:
    if not owns_media():
        return
    by_slot: dict[tuple[int, str, str], list[Version]] = defaultdict(list)
    for version in Version.objects.filter(has_files=True).exclude(origin=Origin.SHIPPED).defer("report"):
        by_slot[version.workshop_id, version.task, version.subject].append(version)
    settled = datetime.fromtimestamp(now - GRACE_S, UTC)
    for version in (each for versions in by_slot.values() for each in _spare(versions)):
        unchanged = Version.objects.filter(pk=version.pk, live=False, deployed=version.deployed, created__lt=settled)
        unchanged.update(has_files=False)
    wanted = set(Version.objects.filter(has_files=True).values_list("checksum", flat=True))
    for folder in store.root().glob("*"):
        if folder.name not in wanted and folder.stat().st_mtime < now - GRACE_S:
            with store.workbench() as bench:  # moved first, so that no half-deleted folder bears a checksum
                shutil.move(folder, bench)


def _spare(versions: list[Version]) -> list[Version]:
    """Of one slot's versions, those whose files may go."""
    served = sorted((each for each in versions if each.deployed), key=lambda each: (each.live, each.deployed))
    monthly = {f"{each.deployed:%Y-%m}": each for each in served}
    unused = [each for each in versions if not each.deployed]
    fallbacks = [each for each in versions if served and each.pk == served[-1].replaced_id]
    kept = {*served[-KEPT_SERVED:], *list(monthly.values())[-KEPT_MONTHS:], *unused[-KEPT_UNUSED:], *fallbacks}
    return [each for each in versions if each not in kept]
