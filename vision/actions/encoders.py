"""A backbone as a tool encoder's graph."""

from pathlib import Path
from typing import Any

import onnx
import timm
import torch
from filelock import FileLock
from torch import Tensor, nn

from vision.actions.blazepose import cache_folder
from vision.actions.tools import PIXELS_KEY
from vision.detection.spec import COARSEST_STRIDE
from vision.errors import InputError
from vision.training.graphs import halve_weights, to_graph

BACKBONE = "mobilenetv3_large_100.ra_in1k"
IMAGENET_PIXELS = 256 * 192


class Backbone(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, levels: tuple[int, ...], *, pretrained: bool = True) -> None:
        """Level 0 has a stride of 2, and each further one twice that."""
        super().__init__()
        try:
            self.stages: Any = timm.create_model(name, pretrained=pretrained, features_only=True, out_indices=levels)
        except (RuntimeError, OSError) as error:
            raise InputError("%(name)s: this backbone could not be loaded or downloaded", name=name) from error
        if hasattr(self.stages, "blocks"):  # a MobileNet would run on past the last level that is wanted
            self.stages.blocks = self.stages.blocks[: self.stages.feature_info.get("stage")[-1]]
        self.channels: list[int] = self.stages.feature_info.channels()
        for buffer, key in (("mean", "mean"), ("deviation", "std")):
            self.register_buffer(buffer, 255 * torch.tensor(self.stages.pretrained_cfg[key]).view(3, 1, 1))

    def forward(self, bgr: Tensor) -> list[Tensor]:
        """``bgr`` is batch × height × width × 3 bytes."""
        rgb = bgr.permute(0, 3, 1, 2)[:, [2, 1, 0]].float()
        return list(self.stages((rgb - self.mean) / self.deviation))


def write_encoder(backbone: Backbone, pixels: int, file: Path) -> None:
    example = {"bgr": torch.zeros(1, 3 * COARSEST_STRIDE, 4 * COARSEST_STRIDE, 3, dtype=torch.uint8)}
    outputs = [f"level_{level}" for level in range(len(backbone.channels))]
    graph = halve_weights(to_graph(backbone, example, outputs, {"bgr": (1, 2)}))
    graph.metadata_props.add(key=PIXELS_KEY, value=str(pixels))
    onnx.save(graph, partial := file.with_suffix(".partial"), "protobuf")
    partial.replace(file)


def imagenet_encoder() -> Path:
    """Downloaded and converted once."""
    file = cache_folder() / f"{BACKBONE}.{IMAGENET_PIXELS}.onnx"
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            write_encoder(Backbone(BACKBONE, (3, 4)), IMAGENET_PIXELS, file)
    return file
