"""Making a process stand back for those that watch people."""

import os
from contextlib import suppress
from pathlib import Path

FIRST_TO_BE_KILLED = 1000


def stand_back(leader: int, nice: int) -> None:
    """For the leader of a session of its own. Linux also takes the priority of its disk work from ``nice``."""
    with suppress(OSError):  # it may have ended, or be lower already
        os.setpriority(os.PRIO_PGRP, leader, nice)
    # Linux may share the CPU between sessions first, and then heeds only the nice value of the session's "autogroup".
    for name, value in (("autogroup", nice), ("oom_score_adj", FIRST_TO_BE_KILLED)):
        with suppress(OSError):
            Path(f"/proc/{leader}/{name}").write_text(str(value))
