"""Running an action model step by step, on ONNX Runtime. Nothing here imports torch."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vision.actions.absence import Absence
from vision.actions.postures import Postures
from vision.actions.sight import Eyes, Sight
from vision.actions.spec import ENCODER_FILE, NETWORK_FILE, ActionSpec
from vision.actions.tools import ToolEncoder
from vision.actions.traces import Trace
from vision.arrays import Floats
from vision.errors import InputError
from vision.sessions import open_session


class Recogniser:
    """It keeps the filter's and the GRU's state, so it serves one stream at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.spec = ActionSpec.read(folder)
        self.encoder_file = folder / ENCODER_FILE if self.spec.variant == "attention" else None
        self._session = open_session(folder / NETWORK_FILE)
        self.forget()

    def forget(self) -> None:
        self._postures = Postures(self.spec)
        self._absence = Absence(self.spec.absent_s)
        self._inputs = {each.name: np.zeros(each.shape, np.float32) for each in self._session.get_inputs()}

    def eyes(self) -> Eyes:
        if not self.spec.from_video:
            raise InputError("%(file)s: this model learned from files of joints, and reads no video.", file=self.folder)
        return Eyes(ToolEncoder(self.encoder_file) if self.encoder_file else None, hands=self.spec.hands)

    def step(self, sight: Sight) -> Floats:
        """The probability of each class."""
        self._inputs["postures"][:] = self._postures.push(sight.joints[None, None])
        if "tools" in self._inputs:
            self._inputs["tools"][:] = np.nan if sight.tools is None else sight.tools
        probabilities, self._inputs["state"] = self._session.run(None, self._inputs)
        return self._absence.overrule(probabilities[0, 0], sight.person)

    def over(self, trace: Trace, source: Path) -> Iterator[Floats]:
        """The probabilities at each step of a whole recording."""
        spec = self.spec
        if (trace.from_video, *trace.joints.shape[1:]) != (spec.from_video, spec.joints, spec.dimensions + 1):
            raise InputError("%(file)s: its joints are not of the kind that the model learned from.", file=source)
        self.forget()
        return map(self.step, trace.sights())
