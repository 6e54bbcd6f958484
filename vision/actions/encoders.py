"""A backbone as a tool encoder's graph."""

from pathlib import Path

import onnx
import torch
from filelock import FileLock
from torch import Tensor, nn

from vision.actions.tools import PIXELS_KEY, PLACES
from vision.detection.spec import COARSEST_STRIDE
from vision.downloads.backbones import timm_model
from vision.downloads.places import cache_folder
from vision.drafts import draft_of
from vision.training.graphs import halve_weights, to_graph

BACKBONE = "mobilenetv3_large_100.ra_in1k"
IMAGENET_PIXELS = 256 * 192
LEAST_REACH = 0.6  # in cells


class Backbone(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, levels: tuple[int, ...], *, pretrained: bool = True) -> None:
        """Level 0 has a stride of 2, and each further one twice that."""
        super().__init__()
        self.stages = timm_model(name, pretrained=pretrained, features_only=True, out_indices=levels)
        if hasattr(self.stages, "blocks"):  # a MobileNet would run on past the last level that is wanted
            self.stages.blocks = self.stages.blocks[: self.stages.feature_info.get("stage")[-1]]
        self.channels: list[int] = self.stages.feature_info.channels()
        self.strides: list[int] = self.stages.feature_info.reduction()
        for buffer, key in (("mean", "mean"), ("deviation", "std")):
            self.register_buffer(buffer, 255 * torch.tensor(self.stages.pretrained_cfg[key]).view(3, 1, 1))

    def forward(self, bgr: Tensor) -> list[Tensor]:
        """``bgr`` is batch × height × width × 3 bytes."""
        rgb = bgr.permute(0, 3, 1, 2)[:, [2, 1, 0]].float()
        return list(self.stages((rgb - self.mean) / self.deviation))


class Encoder(nn.Module):
    """Averages the backbone's maps round each place. ``head`` then takes the coarsest level further."""

    def __init__(self, backbone: Backbone, head: nn.Module | None = None) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = head or nn.Identity()

    def forward(self, bgr: Tensor, centres: Tensor, reaches: Tensor) -> Tensor:
        levels = []
        for maps, stride in zip(self.backbone(bgr), self.backbone.strides, strict=True):
            spread = reaches.clamp(min=LEAST_REACH * stride)[:, None]
            rows, columns = (
                (-0.5 * (((torch.arange(cells) + 0.5) * stride - centres[:, axis, None]) / spread) ** 2).softmax(-1)
                for axis, cells in ((1, maps.shape[2]), (0, maps.shape[3]))
            )
            levels.append((rows[:, :, None] * columns[:, None]).flatten(1) @ maps[0].flatten(1).T)
        return torch.cat([*levels[:-1], self.head(levels[-1][..., None, None]).flatten(1)], 1)


def write_encoder(encoder: Encoder, pixels: int, file: Path) -> None:
    example = {
        "bgr": torch.zeros(1, 3 * COARSEST_STRIDE, 4 * COARSEST_STRIDE, 3, dtype=torch.uint8),
        "centres": torch.zeros(PLACES, 2),
        "reaches": torch.zeros(PLACES),
    }
    graph = halve_weights(to_graph(encoder, example, ["features"], {"bgr": (1, 2)}))
    graph.metadata_props.add(key=PIXELS_KEY, value=str(pixels))
    with draft_of(file) as draft:
        onnx.save(graph, draft, "protobuf")


def imagenet_encoder() -> Path:
    """Downloaded and converted once. The classifier's hidden layer tells tools apart far better than its maps do."""
    file = cache_folder() / f"tools-{BACKBONE}-{IMAGENET_PIXELS}.onnx"
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            whole = timm_model(BACKBONE, pretrained=True)
            backbone = Backbone(BACKBONE, (3, 4), pretrained=False)
            backbone.stages.load_state_dict(whole.state_dict(), strict=False)
            write_encoder(Encoder(backbone, nn.Sequential(whole.conv_head, whole.act2)), IMAGENET_PIXELS, file)
    return file
