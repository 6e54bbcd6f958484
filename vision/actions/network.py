"""The GRU with workpiece attention, and its two baselines."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from vision.actions.postures import posture_size
from vision.actions.spec import NETWORK_FILE, ActionSpec
from vision.actions.tools import PLACES
from vision.training.graphs import halve_weights, to_graph

WIDTH, LAYERS = 256, 2
TOOL_WIDTH = 32
DROPOUT = 0.2
OUTLIER = 5.0  # in deviations: a joint that flies off counts for no more


class Standardised(nn.Module):
    """A missing number becomes the mean."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("deviation", torch.ones(shape))

    def fit(self, rows: Tensor, groups: int) -> None:
        """Each of ``groups`` runs of numbers has one unit. A number that hardly varies is not blown up into noise."""
        self.mean.copy_(rows.nanmean(0).nan_to_num())
        variances = (rows - self.mean).square().nanmean(0).view(groups, -1)
        usual = variances.nanmedian(1, keepdim=True).values.nan_to_num(1.0)
        self.deviation.copy_(((variances.nan_to_num() + usual) / 2).sqrt().clamp(min=1e-4).view_as(self.mean))

    def forward(self, rows: Tensor) -> Tensor:
        return ((rows - self.mean) / self.deviation).nan_to_num().clamp(-OUTLIER, OUTLIER)


class Fusion(nn.Linear):
    """The paper's attention: ``linear(concat(values ⊙ attention, values))``."""

    def __init__(self, width: int) -> None:
        super().__init__(2 * width, width)
        with torch.no_grad():  # it starts as values × (1 + attention)
            self.weight.copy_(torch.eye(width).repeat(1, 2))

    def fuse(self, values: Tensor, attention: Tensor) -> Tensor:
        return self.forward(torch.cat([values * attention, values], -1))


class Attention(nn.Module):
    """A 1×1 convolution over the encoder's places, and the two heads."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.standardised = Standardised(PLACES, channels)
        self.convolution = nn.Linear(channels, TOOL_WIDTH)
        self.heads = nn.ModuleList(nn.Linear(PLACES * TOOL_WIDTH, width) for width in (WIDTH, classes))
        self.into, self.out_of = Fusion(WIDTH), Fusion(classes)

    def forward(self, tools: Tensor) -> list[Tensor]:
        features = self.convolution(tools).relu().flatten(-2)
        return [head(nn.functional.dropout(features, DROPOUT, self.training)) for head in self.heads]


class ActionNetwork(nn.Module):
    def __init__(self, spec: ActionSpec, tool_channels: int) -> None:
        super().__init__()
        self.spec = spec
        self.tool_channels = tool_channels
        self.standardised = Standardised(posture_size(spec))
        self.lift = nn.Linear(posture_size(spec), WIDTH)
        self.attention = Attention(tool_channels, len(spec.classes)) if spec.variant == "attention" else None
        self.gru = nn.GRU(WIDTH, WIDTH, LAYERS, dropout=DROPOUT) if spec.variant != "frame" else None
        layers = (part for _ in range(LAYERS) for part in (nn.Linear(WIDTH, WIDTH), nn.ReLU()))
        self.dense = nn.Sequential(*layers) if spec.variant == "frame" else nn.Identity()
        self.scores = nn.Linear(WIDTH, len(spec.classes))

    def forward(self, postures: Tensor, tools: Tensor, state: Tensor) -> list[Tensor]:
        """Logits and the next state. Inputs are steps × streams × …, and the tools are already standardised."""
        numbers = self.standardised(postures)
        if not self.gru:  # speeds would tell it of other frames
            numbers = numbers * (torch.arange(numbers.shape[-1], device=numbers.device) < numbers.shape[-1] // 2)
        values = nn.functional.dropout(self.lift(numbers), DROPOUT, self.training)
        if self.attention:
            a_in, a_out = self.attention(tools)
            values = self.attention.into.fuse(values, a_in)
        if self.gru:
            values, state = self.gru(values, state.to(values.dtype))
        logits = self.scores(nn.functional.dropout(self.dense(values), DROPOUT, self.training))
        return [self.attention.out_of.fuse(logits, a_out) if self.attention else logits, state]


class Deployed(nn.Module):
    def __init__(self, network: ActionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, postures: Tensor, tools: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        attention = self.network.attention
        logits, state = self.network(postures, attention.standardised(tools) if attention else tools, state)
        return logits.softmax(-1), state


def write_network(network: ActionNetwork, folder: Path) -> None:
    """The graph takes one step, and hands back its state."""
    example = {
        "postures": torch.zeros(1, 1, posture_size(network.spec)),
        "tools": torch.zeros(1, 1, PLACES, max(1, network.tool_channels)),
        "state": torch.zeros(LAYERS, 1, WIDTH),
    }
    graph = to_graph(Deployed(network.cpu()), example, ["probabilities", "next_state"])
    onnx.save(halve_weights(graph), folder / NETWORK_FILE)
