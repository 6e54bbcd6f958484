"""Whether a model folder holds a person detector that runs."""

from pathlib import Path

import numpy as np

from hitl.people.models import PERSON
from vision.detection.detector import Detector
from vision.errors import InputError


def check_detector(folder: Path) -> None:
    detector = Detector(folder)
    if detector.spec.classes != (PERSON,):
        names = ", ".join(detector.spec.classes[:10])
        raise InputError("%(file)s: this model finds %(names)s, not people alone", file=folder, names=names)
    try:
        detector.detect(np.zeros((360, 640, 3), np.uint8), 0.5)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError("%(file)s: this model does not run as a detector", file=folder) from error
