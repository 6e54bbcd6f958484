import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from vision.detection.detector import Detector
from vision.detection.foreign import import_yolo
from vision.errors import InputError

NAMES = "{0: 'forklift', 1: 'Person'}"


def table(rows, length):
    return np.pad(np.array(rows, np.float32), ((0, length - len(rows)), (0, 0)))


TABLES = {
    "v8": table([[100, 50, 20, 60, 0.1, 0.9], [200, 50, 40, 40, 0.9, 0]], 2100).T,
    "v5": table([[100, 50, 20, 60, 0.9, 0.1, 1], [200, 50, 40, 40, 1, 0.9, 0]], 6300),
    "end to end": table([[90, 20, 110, 80, 0.9, 1], [180, 30, 220, 70, 0.9, 0]], 300),
}


def write_graph(path, output, names=NAMES):
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=numpy_helper.from_array(output[None]))],
        "yolo",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 320, 320])],
        [helper.make_tensor_value_info("output0", TensorProto.FLOAT, [1, *output.shape])],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"names": names})
    onnx.save(model, path)
    return path


@pytest.mark.parametrize("kind", TABLES)
def test_each_kind_of_yolo_export_gives_its_people_in_source_pixels(kind, tmp_path):
    import_yolo(write_graph(tmp_path / "own.onnx", TABLES[kind]), tmp_path / "model")
    found = Detector(tmp_path / "model").detect(np.zeros((480, 640, 3), np.uint8), 0.3)
    assert found.rows() == [[180, 40, 220, 160, 0.9]]


def test_files_that_are_no_person_detector_are_refused_by_name(tmp_path):
    (tmp_path / "notes.onnx").write_text("notes")
    cases = {
        "notes.onnx: not a YOLO": tmp_path / "notes.onnx",
        "called “person”": write_graph(tmp_path / "cats.onnx", TABLES["v8"], "{0: 'cat', 1: 'dog'}"),
        "table of boxes": write_graph(tmp_path / "masks.onnx", np.zeros((38, 2100), np.float32)),
    }
    for cause, file in cases.items():
        with pytest.raises(InputError, match=cause):
            import_yolo(file, tmp_path / "model")
    assert not (tmp_path / "model").exists()
