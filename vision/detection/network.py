"""The Rec-network: a residual backbone, squeeze-and-excitation, a feature pyramid and anchored heads."""

from typing import Any, NamedTuple, Self

import torch
from timm.layers.squeeze_excite import SqueezeExcite
from torch import Tensor, nn

from vision.detection.spec import Architecture, DetectorSpec
from vision.downloads.backbones import timm_model

FROZEN_UP_TO_STRIDE = 4  # edges and textures transfer as they are, and their large maps are half of a step's cost
DENSE_LAYERS = 4
DENSE_LEVELS = 2
GROWTH = 16  # the channels that each dense layer adds


class Prediction(NamedTuple):
    """One row for each cell of each level."""

    logits: Tensor  # batch, cell, class
    xyxy: Tensor  # batch, cell, 4
    anchor_logits: Tensor  # batch, cell, anchor
    centres: Tensor  # cell, 2


class Float32Conv(nn.Conv2d):
    """For depthwise layers, whose bfloat16 gradients oneDNN computes up to ten times slower than float32 ones."""

    def forward(self, maps: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(maps.float()).to(maps.dtype)


def conv(inputs: int, outputs: int, kernel: int, *, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class DenseBlock(nn.Module):
    """Four layers of BN-ReLU-1×1, BN-ReLU-3×3, each fed all the maps before it."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.BatchNorm2d(count),
                nn.ReLU(),
                conv(count, 2 * GROWTH, 1),
                nn.Conv2d(2 * GROWTH, GROWTH, 3, padding=1),
            )
            for count in range(inputs, inputs + DENSE_LAYERS * GROWTH, GROWTH)
        )

    def forward(self, maps: Tensor) -> Tensor:
        for layer in self.layers:
            maps = torch.cat([maps, layer(maps)], 1)
        return maps


def build_backbone(architecture: Architecture, *, pretrained: bool) -> Any:
    backbone: Any = timm_model(
        architecture.backbone,
        pretrained=pretrained,
        features_only=True,
        out_indices=tuple(range(-len(architecture.strides), 0)),
    )
    last = backbone.blocks[-1] if hasattr(backbone, "blocks") else None
    if last is not None and type(last[0]).__name__ == "ConvBnAct":
        last[0] = nn.Identity()  # a MobileNet ends by widening to 960 channels, which only a classifier needs
    if not architecture.squeeze_excite:
        for block in backbone.modules():
            if hasattr(block, "se"):
                block.se = nn.Identity()
    return backbone


class RecNetwork(nn.Module):
    mean: Tensor
    deviation: Tensor
    log_anchors: Tensor

    def __init__(self, spec: DetectorSpec, *, pretrained: bool = False) -> None:
        super().__init__()
        self.spec = spec
        architecture, width = spec.architecture, spec.architecture.width
        self.backbone = build_backbone(architecture, pretrained=pretrained)
        channels, self.frozen = self._probe_backbone()
        # A backbone without SE in its blocks gets it on each map that it hands to the pyramid.
        own_se = any("SqueezeExcite" in type(block).__name__ for block in self.backbone.modules())
        add_se = architecture.squeeze_excite and not own_se
        self.laterals = nn.ModuleList()
        for level, count in enumerate(channels):
            lateral = nn.Sequential(SqueezeExcite(count, 0.25) if add_se else nn.Identity())
            if architecture.dense and level < DENSE_LEVELS:
                lateral.append(DenseBlock(count))
                count += DENSE_LAYERS * GROWTH
            self.laterals.append(lateral.append(conv(count, width, 1)))
        self.blends = nn.ModuleList(conv(width, width, 3) for _ in channels)
        self.heads = nn.ModuleList(
            nn.Sequential(conv(width, width, 5, groups=width), conv(width, width, 1)) for _ in channels
        )
        self.split = [len(spec.classes), 4, len(spec.anchors_wh[0])]
        self.outputs = nn.ModuleList(self._output(width) for _ in channels)
        for module in self.frozen:
            module.requires_grad_(False)
        for module in self.modules():
            if isinstance(module, nn.Conv2d) and module.groups > 1 and module not in self.frozen:
                module.__class__ = Float32Conv
        statistics = self.backbone.pretrained_cfg
        self.register_buffer("mean", 255 * torch.tensor(statistics["mean"]).view(3, 1, 1), persistent=False)
        self.register_buffer("deviation", 255 * torch.tensor(statistics["std"]).view(3, 1, 1), persistent=False)
        self.register_buffer("log_anchors", torch.tensor(spec.anchors_wh).log(), persistent=False)

    def _probe_backbone(self) -> tuple[list[int], list[nn.Module]]:
        """The channels of each level, and the layers whose maps are fine enough to stay frozen."""
        side, early = 64, []

        def note(module: nn.Module, _: object, output: Tensor) -> None:
            if side // output.shape[-1] <= FROZEN_UP_TO_STRIDE:
                early.append(module)

        layers = [module for module in self.backbone.modules() if isinstance(module, nn.Conv2d | nn.BatchNorm2d)]
        hooks = [layer.register_forward_hook(note) for layer in layers]
        with torch.no_grad():
            maps = self.backbone.eval()(torch.zeros(1, 3, side, side))
        for hook in hooks:
            hook.remove()
        return [level.shape[1] for level in maps], early

    def _output(self, width: int) -> nn.Conv2d:
        layer = nn.Conv2d(width, sum(self.split), 1)
        nn.init.normal_(layer.weight, std=0.01)
        bias = torch.zeros(sum(self.split))
        bias[: self.split[0]] = -4.6  # every cell starts at a score of 1%
        layer.bias = nn.Parameter(bias)
        return layer

    def hold_statistics(self) -> None:
        """Keep batch norm as it is: statistics from one site's pictures would spoil every other scene."""
        self.frozen += [module for module in self.modules() if isinstance(module, nn.BatchNorm2d)]

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self.frozen:
            module.eval()
        return self

    def forward(self, rgb: Tensor) -> list[Tensor]:
        """Raw maps, finest first, for pictures of values 0–255 whose sides divide by 32."""
        features = self.backbone((rgb - self.mean) / self.deviation)
        maps: list[Tensor] = []
        above = None
        for level in reversed(range(len(features))):
            merged = self.laterals[level](features[level])
            if above is not None:
                merged = merged + nn.functional.interpolate(above, scale_factor=2.0, mode="nearest")
            above = self.blends[level](merged)
            maps.insert(0, self.outputs[level](self.heads[level](above)))
        return maps

    def decode(self, maps: list[Tensor]) -> Prediction:
        """Each cell picks among its level's anchors, then moves the four sides of that prior box."""
        levels = []
        for raw, stride, log_anchors in zip(maps, self.spec.architecture.strides, self.log_anchors, strict=True):
            rows, columns = (torch.arange(side, device=raw.device, dtype=torch.float32) for side in raw.shape[2:])
            centres = (torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1).view(-1, 2) + 0.5) * stride
            logits, sides, anchor_logits = raw.float().flatten(2).transpose(1, 2).split(self.split, -1)
            log_prior = anchor_logits.softmax(-1) @ log_anchors.repeat(1, 2)
            before, after = ((log_prior + sides.clamp(-6, 4)).exp() / 2).split(2, -1)
            levels.append((logits, torch.cat([centres - before, centres + after], -1), anchor_logits, centres))
        return Prediction(*(torch.cat(parts, -2) for parts in zip(*levels, strict=True)))
