"""Any trained network as an ONNX graph."""

import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn


def to_graph(
    network: nn.Module,
    example: dict[str, Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[str, Sequence[int]] | None = None,
) -> onnx.ModelProto:
    """``example`` names the inputs, in the order that the network takes them. ``free_axes`` may vary in length."""
    file = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            file,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in (free_axes or {}).items()},
            do_constant_folding=False,  # kernels stay apart from their batch norm, so that 16 bits still hold them
            dynamo=False,  # tracing takes under a second, and torch.export twenty
        )
    return onnx.load_from_string(file.getvalue())


def halve_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store matrices and kernels in 16 bits. The runtime widens them once, as it loads the model."""
    for tensor in model.graph.initializer:
        name, values = tensor.name, numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.ndim > 1 and values.size > 256:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    return model
