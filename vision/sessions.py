"""Opening an ONNX model."""

from pathlib import Path

import onnxruntime

from vision.errors import InputError


def open_session(file: Path) -> onnxruntime.InferenceSession:
    """One thread a call, which costs least; calls from several threads run side by side."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    available = onnxruntime.get_available_providers()
    providers = [name for name in ("CUDAExecutionProvider", "CPUExecutionProvider") if name in available]
    try:
        return onnxruntime.InferenceSession(file, options, providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError("%(file)s: missing, or not an ONNX model", file=file) from error
