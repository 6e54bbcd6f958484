"""A workshop's alarms, between its engine and the database.

The engine's thread only decides what is an alarm. The clerk's thread writes it down, however long that takes.
"""

import threading
import uuid
from datetime import UTC, datetime

from twin.alarms.breaches import Breaches
from twin.alarms.clerk import clerk
from twin.alarms.disagreements import Disagreements
from twin.alarms.episodes import Episode
from twin.alarms.evidence import Photographer
from twin.alarms.faults import Faults
from twin.alarms.lifecycle import episode_of, review, store
from twin.alarms.models import FAULT_KINDS, RAISED_KINDS, Alarm, Kind
from twin.engine import Tick
from twin.layout.models import Workshop
from twin.plan.workshop import Plan
from twin.snapshots import AlarmSnapshot

SHOW_UNSTORED_S = 1.0  # a full or locked database must not keep an alarm off the screens
URGENCY = [Kind.NO_ENTRY, Kind.MAX_PEOPLE, Kind.DENSITY, Kind.CROWD, Kind.LONE_WORKING, Kind.STAY]
URGENCY += [Kind.CAMERA, Kind.UNSEEN, Kind.MISSES_PEOPLE, Kind.RECALIBRATE, Kind.STEP_FORBIDDEN, Kind.EQUIPMENT]
URGENCY += [Kind.STORAGE, Kind.STEP_SKIPPED, Kind.STEP_ORDER, Kind.OUT_OF_CONTROL, Kind.STEP_OVERLONG]


class Desk:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._plan, self._time = workshop, workshop.plan, 0.0
        self._rows = {alarm.key: alarm for alarm in workshop.alarms.filter(closed=None).order_by("opened")}
        self._open = {key: episode_of(alarm) for key, alarm in self._rows.items() if alarm.kind not in RAISED_KINDS}
        carried = list(self._open.values())
        self._faults = Faults([each for each in carried if each.kind in FAULT_KINDS])
        self._disagreements = Disagreements([each for each in carried if each.kind == Kind.RECALIBRATE])
        self._breaches = Breaches([each for each in carried if each.kind not in (*FAULT_KINDS, Kind.RECALIBRATE)])
        self._photographer = Photographer()
        self._unsaved: dict[uuid.UUID, Episode] = {}
        self._handing_over, self._writing = threading.Lock(), threading.Lock()
        clerk.jobs[workshop.pk] = self.write

    def tick(self, plan: Plan, tick: Tick) -> None:
        episodes = [
            *self._breaches.follow(plan, tick.snapshot, tick.judgement),
            *self._faults.follow(plan, tick.snapshot),
            *self._disagreements.follow(plan, tick.snapshot),
        ]
        before, self._open = self._open, {each.key: each for each in episodes if each.closed is None}
        with self._handing_over:
            self._plan, self._time = plan, tick.time
            self._unsaved.update({each.key: each for each in episodes if each != before.get(each.key)})
        if not clerk.on_duty:
            self.write()
        elif before.keys() != self._open.keys():
            clerk.wake()
        tick.snapshot["alarms"] = self._shown()

    def write(self) -> None:
        """An episode stays unsaved until its transaction has committed, so whatever fails is tried again."""
        with self._writing:
            with self._handing_over:
                plan, time, unsaved = self._plan, self._time, list(self._unsaved.values())
            now = datetime.fromtimestamp(time, UTC)
            for episode in unsaved:
                alarm = store(self._workshop, episode, now)
                self._photographer.follow(plan, episode, alarm, self._rows.get(episode.key), time)
                self._rows = self._rows | {episode.key: alarm}
                with self._handing_over:
                    if self._unsaved[episode.key] is episode:
                        del self._unsaved[episode.key]
            if time:  # also with none open here, as another process may have raised one
                rows = {alarm.key: alarm for alarm in review(self._workshop, plan.alarm_policy, now)}
                for key, alarm in rows.items():
                    if alarm.cameras and key not in self._rows:
                        self._photographer.follow(plan, episode_of(alarm), alarm, None, time)
                self._rows = rows
            self._photographer.work(plan, time)

    def close(self) -> None:
        """Open alarms stay open: the next engine takes them up."""
        clerk.jobs.pop(self._workshop.pk, None)
        if self._unsaved and Workshop.objects.filter(pk=self._workshop.pk).exists():
            self.write()

    def _shown(self) -> list[AlarmSnapshot]:
        rows = self._rows
        shown = [
            _snapshot(episode, row)
            for key, episode in self._open.items()
            if (not row.shelved if (row := rows.get(key)) else self._time - episode.opened >= SHOW_UNSTORED_S)
        ]
        shown += [
            _snapshot(episode_of(row), row)
            for row in rows.values()
            if row.kind in RAISED_KINDS and not row.shelved and row.closed is None
        ]
        return sorted(shown, key=lambda alarm: (alarm["acknowledged"], URGENCY.index(Kind(alarm["kind"]))))


def _snapshot(episode: Episode, row: Alarm | None) -> AlarmSnapshot:
    return AlarmSnapshot(
        id=row.pk if row else None,
        key=episode.key.hex,
        kind=episode.kind,
        subject=episode.subject,
        name=episode.name,
        opened=episode.opened,
        acknowledged=bool(row and row.acknowledged),
        escalated=bool(row and row.escalated),
        recording=episode.recording,
        simulated=episode.simulated,
        value=episode.value,
        limit=episode.limit,
        x=episode.x,
        y=episode.y,
        detail=row.detail if row else {},
    )
