"""Whether the engines are ticking and their alarms get out. A heartbeat vouches for that, not for the process."""

from twin.layout.models import Workshop
from twin.live.snapshots import fresh

STALLED_AFTER_S = 10.0


class Pulse:
    """An engine that is just starting gets as long as one that has fallen behind."""

    def __init__(self) -> None:
        self._silent_since: dict[str, float] = {}

    def all_ticking(self, now: float) -> bool:
        silent = [slug for slug in Workshop.objects.values_list("slug", flat=True) if not _works(slug)]
        self._silent_since = {slug: self._silent_since.get(slug, now) for slug in silent}
        return all(now - since < STALLED_AFTER_S for since in self._silent_since.values())


def _works(workshop: str) -> bool:
    """An alarm that cannot be stored, as on a full disk, is sent to no one."""
    newest = fresh(workshop)
    alarms = newest.snapshot.get("alarms") if newest else None
    return alarms is not None and all(alarm["id"] is not None for alarm in alarms)
