"""Whether the engines are ticking. A heartbeat vouches for them, not merely for the process."""

from twin.layout.models import Workshop
from twin.live.snapshots import fresh

STALLED_AFTER_S = 10.0


class Pulse:
    """An engine that is just starting gets as long as one that has fallen behind."""

    def __init__(self) -> None:
        self._silent_since: dict[str, float] = {}

    def all_ticking(self, now: float) -> bool:
        silent = [slug for slug in Workshop.objects.values_list("slug", flat=True) if not fresh(slug)]
        self._silent_since = {slug: self._silent_since.get(slug, now) for slug in silent}
        return all(now - since < STALLED_AFTER_S for since in self._silent_since.values())
