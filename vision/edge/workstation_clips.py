"""Recording the clips that a user asks for. No other video leaves the edge."""

import io

from vision.actions.films import Reel
from vision.edge.workstation_link import Link
from vision.video.frames import Frame


class Recorder:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._reel: Reel | None = None
        self._number: int | None = None

    @property
    def recorded_s(self) -> float | None:
        return round(self._reel.length_s, 1) if self._reel else None

    def offer(self, frame: Frame | None) -> None:
        """With no frame, the camera is blind, and what there is gets sent."""
        wanted = self._link.answer.record
        if not wanted or wanted.id != self._number:
            self._reel = None
        if not wanted:
            return
        if frame and wanted.id != self._number:
            self._reel, self._number = Reel(), wanted.id
        if reel := self._reel:
            if frame:
                reel.add(frame)
            if not frame or wanted.finish or reel.length_s >= wanted.seconds:
                reel.write(video := io.BytesIO())
                self._link.clip(wanted.id, video.getvalue(), reel.first_time or 0)
                self._reel = None
