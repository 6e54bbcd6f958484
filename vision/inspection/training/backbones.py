"""The frozen networks, from their published weights to ONNX."""

from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import quant_pre_process, quantize_dynamic
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from vision.downloads.backbones import timm_model
from vision.downloads.hub import hub_model
from vision.errors import InputError
from vision.training.graphs import halve_weights, to_graph

MOBILENET = "mobilenetv3_large_100.ra_in1k"
DINO = "facebook/dinov2-small"
DINO_LAYERS = 10  # the last two know what a thing is, and forget how its surface looks


def imagenet_input(bgr: Tensor) -> Tensor:
    """From pictures × rows × columns × 3 bytes, as a decoder gives them."""
    mean, deviation = (
        torch.tensor(values, device=bgr.device)[:, None, None]
        for values in ([123.675, 116.28, 103.53], [58.395, 57.12, 57.375])
    )
    return (bgr.permute(0, 3, 1, 2)[:, [2, 1, 0]].float() - mean) / deviation


class _Stages(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.network = timm_model(MOBILENET, pretrained=True)

    def forward(self, bgr: Tensor) -> tuple[Tensor, ...]:
        first, *blocks, _ = self.network.get_submodule("blocks").children()
        x = first(self.network.get_submodule("bn1")(self.network.get_submodule("conv_stem")(imagenet_input(bgr))))
        stages, statistics = [], []
        for block in blocks:
            x = block(x)
            mean, square = (functional.adaptive_avg_pool2d(each, 1).flatten(1) for each in (x, x * x))
            stages.append(x)
            statistics += [mean, (square - mean * mean).clamp(min=1e-4).log() / 2]
        return torch.cat(statistics, 1), *stages


class _Patches(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.network = transformers.Dinov2Model.from_pretrained(hub_model(DINO), attn_implementation="eager")

    def forward(self, bgr: Tensor) -> Tensor:
        embeddings = self.network.embeddings
        grid = embeddings.patch_embeddings.projection(imagenet_input(bgr))
        first, places = embeddings.position_embeddings[:, :1], embeddings.position_embeddings[0, 1:]
        side = round(len(places) ** 0.5)
        grid = grid + functional.interpolate(places.T.reshape(1, -1, side, side), grid.shape[2:], mode="bicubic")
        x, last = torch.cat([embeddings.cls_token + first, grid.flatten(2).transpose(1, 2)], 1), []
        for layer in self.network.encoder.layer[:DINO_LAYERS]:
            x = layer(x)
            last.append(x)
        patches = self.network.layernorm(last[-1]) + self.network.layernorm(last[-2])
        return functional.normalize(patches[:, 1:], dim=2).reshape(1, grid.shape[2], grid.shape[3], -1)


def write_backbone(file: Path) -> None:
    """The shipped model has this file, and every model trained since takes a copy."""
    example = {"bgr": torch.zeros(1, 200, 200, 3, dtype=torch.uint8)}
    outputs = ["statistics", *(f"stage_{number}" for number in range(1, 6))]
    onnx.save(halve_weights(to_graph(_Stages(), example, outputs, {"bgr": (1, 2)})), file)


def write_fine_network(file: Path) -> None:
    """Its matrices are in eight bits, which halves the time."""
    try:
        network = _Patches()
    except (RuntimeError, OSError, SafetensorError) as error:
        raise InputError(
            "%(name)s: this backbone could not be loaded: %(cause)s", name=DINO, cause=str(error)[:200]
        ) from error
    graph = to_graph(network, {"bgr": torch.zeros(1, 112, 140, 3, dtype=torch.uint8)}, ["patches"], {"bgr": (1, 2)})
    onnx.save(graph, file)
    quant_pre_process(file, file, skip_symbolic_shape=True)  # folds the weights' transposes, which would hide them
    # Seven bits of range: processors without VNNI overflow on eight.
    quantize_dynamic(file, file, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
