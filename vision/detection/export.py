"""A trained network as an ONNX graph that takes a picture's bytes and gives boxes and scores."""

import copy
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from vision.arrays import Floats, Image
from vision.detection.detector import Detector, input_size
from vision.detection.network import RecNetwork
from vision.detection.spec import COARSEST_STRIDE, ONNX_FILE, WEIGHTS_FILE, DetectorSpec
from vision.errors import InputError
from vision.images import resize
from vision.training.graphs import halve_weights, to_graph


class Deployed(nn.Module):
    def __init__(self, network: RecNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, bgr: Tensor) -> tuple[Tensor, Tensor]:
        """``bgr`` is 1 × height × width × 3 bytes, as a decoder gives them."""
        rgb = bgr.permute(0, 3, 1, 2)[:, [2, 1, 0]].float()
        prediction = self.network.decode(self.network(rgb))
        return prediction.xyxy[0], prediction.logits[0].sigmoid()


class InTorch(Detector):
    """A network that is not exported yet, to score checkpoints with."""

    def __init__(self, network: RecNetwork) -> None:
        self.spec = network.spec
        self._deployed = Deployed(network).eval()
        self._device = network.log_anchors.device

    @torch.no_grad()
    def run(self, pixels: Image) -> tuple[Floats, Floats]:
        xyxy, scores = self._deployed(torch.from_numpy(pixels)[None].to(self._device))
        return xyxy.cpu().numpy(), scores.cpu().numpy()


def load_network(folder: Path) -> RecNetwork:
    network = RecNetwork(DetectorSpec.read(folder))
    if not (folder / WEIGHTS_FILE).is_file():
        raise InputError("%(file)s: this model has no weights to train on from", file=folder)
    network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    return network


def write_model(network: RecNetwork, folder: Path) -> None:
    """Write a model folder: the graph that runs, and half-precision weights for training on from here."""
    weights = {
        name: (value.half() if value.ndim > 1 else value).contiguous().cpu()
        for name, value in network.state_dict().items()
    }
    (folder / WEIGHTS_FILE).write_bytes(save(weights))
    network.spec.write(folder)
    stored = copy.deepcopy(network).cpu()
    stored.load_state_dict(weights)
    example = {"bgr": torch.zeros(1, 3 * COARSEST_STRIDE, 4 * COARSEST_STRIDE, 3, dtype=torch.uint8)}
    graph = to_graph(Deployed(stored), example, ["xyxy", "scores"], {"bgr": (1, 2)})
    onnx.save(halve_weights(graph), folder / ONNX_FILE)


def export_difference(folder: Path, image: Image) -> dict[str, float]:
    """The largest differences between ONNX Runtime's and torch's outputs for one picture."""
    detector = Detector(folder)
    pixels = resize(image, input_size(image.shape[1::-1], detector.spec.input_pixels))
    pairs = zip(("box_px", "score"), detector.run(pixels), InTorch(load_network(folder)).run(pixels), strict=True)
    return {name: float(np.abs(ours - theirs).max()) for name, ours, theirs in pairs}
