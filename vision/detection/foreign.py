"""Taking in a person detector that was made elsewhere, as a YOLO-format ONNX file."""

import ast
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime

from vision.detection.spec import ONNX_FILE, Architecture, DetectorSpec, Foreign
from vision.errors import InputError
from vision.labels.dataset import PERSON_NAMES

USUAL_SIDE_PX = 640
LARGEST_SIDE_PX = 4096
MOST_FINISHED_BOXES = 1000


def import_yolo(file: Path, folder: Path) -> None:
    """Write a model folder. It takes the exports of YOLOv5, v8 to 11, and the end-to-end ones of v10 and 26."""
    try:
        # From bytes, so that the graph cannot name other files to read.
        session = onnxruntime.InferenceSession(file.read_bytes(), providers=["CPUExecutionProvider"])
        (picture,) = session.get_inputs()
        _, _, height, width = (side if isinstance(side, int) else USUAL_SIDE_PX for side in picture.shape)
        if max(height, width) > LARGEST_SIDE_PX:
            raise ValueError
        (_, rows, columns) = session.run(None, {picture.name: np.zeros((1, 3, height, width), np.float32)})[0].shape
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(
            "%(file)s: not a YOLO-format ONNX model (one float32 picture in, a table of boxes out)", file=file.name
        ) from error
    names = _class_names(session)
    people = [number for number, name in names.items() if name.casefold() in PERSON_NAMES]
    if len(names) > 1 and not people:
        raise InputError("%(file)s: none of its classes is called “person”", file=file.name)
    person = people[0] if people else 0
    if columns == 6 and rows <= MOST_FINISHED_BOXES:
        foreign = Foreign(input_wh=(width, height), layout="finished", person=person)
    elif 4 + person < rows < columns and (not names or rows == 4 + len(names)):
        foreign = Foreign(input_wh=(width, height), layout="columns", person=person)
    elif 5 + person < columns < rows and (not names or columns == 5 + len(names)):
        foreign = Foreign(input_wh=(width, height), layout="objectness", person=person)
    else:
        raise InputError("%(file)s: its output is not a YOLO detector's table of boxes", file=file.name)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / ONNX_FILE)
    DetectorSpec(architecture=Architecture(backbone=""), classes=("person",), anchors_wh=[], foreign=foreign).write(
        folder
    )


def _class_names(session: onnxruntime.InferenceSession) -> dict[int, str]:
    """Exports note them as a Python dict. Without it, people are taken to be class 0, as in COCO."""
    with suppress(KeyError, ValueError, TypeError, SyntaxError, AttributeError, RecursionError):
        names = ast.literal_eval(session.get_modelmeta().custom_metadata_map["names"])
        return {int(number): str(name) for number, name in names.items()}
    return {}
