"""Fitting the action network to labelled traces."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.actions.network import LAYERS, WIDTH, ActionNetwork, Deployed
from vision.actions.postures import Postures
from vision.actions.spec import ActionSpec
from vision.actions.streams import Lesson, Streams
from vision.actions.tools import PLACES
from vision.actions.traces import Trace
from vision.arrays import Floats
from vision.training.budget import Budget
from vision.training.loop import Progress, Training, best_device

STREAMS, STEPS_A_BATCH = 32, 16
RATES = {"": 2e-3}
LABEL_SMOOTHING = 0.05
FORGET = 0.05  # how often a stream's state is cleared, each batch
WITHOUT_TOOLS = 0.25  # the share of streams that get none, so that the joints are learned from too
TOOL_DROPOUT = 0.4


def new_network(spec: ActionSpec, lessons: Sequence[Lesson], tool_channels: int) -> ActionNetwork:
    torch.manual_seed(0)
    network = ActionNetwork(spec, tool_channels)
    sample = Streams(lessons, spec, (PLACES, tool_channels), 128).batch(32)
    network.standardised.fit(torch.from_numpy(sample.postures).flatten(0, 1), groups=2)
    if network.attention:
        network.attention.standardised.fit(torch.from_numpy(sample.tools[::2]).float().flatten(0, 1).flatten(1), PLACES)
    return network.to(best_device())


def fit(
    network: ActionNetwork, lessons: Sequence[Lesson], checkpoint: Path, budget: Budget, seconds: float, steps: int
) -> tuple[ActionNetwork, Progress]:
    """Truncated backpropagation: each stream's state runs on from batch to batch, as it will at the station."""
    device = best_device()
    streams = Streams(lessons, network.spec, (PLACES, network.tool_channels), STREAMS)
    state = torch.zeros(LAYERS, STREAMS, WIDTH, device=device)

    def kept(share_dropped: float, *shape: int) -> Tensor:
        return torch.rand(STREAMS, *shape, device=device) >= share_dropped

    def loss_at(share: float) -> Tensor:
        nonlocal state
        postures, tools, strangers, labels = (
            torch.from_numpy(part).to(device) for part in streams.batch(STEPS_A_BATCH)
        )
        channels = kept(TOOL_DROPOUT, PLACES, network.tool_channels) * kept(WITHOUT_TOOLS, 1, 1) / (1 - TOOL_DROPOUT)
        logits, state = network(postures, tools + strangers, state.detach() * kept(FORGET, 1), channels)
        return nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), label_smoothing=LABEL_SMOOTHING)

    training = Training(network, RATES, checkpoint)
    bounded = copy.copy(budget)
    bounded.most_steps = min(budget.most_steps, steps)
    training.run(loss_at, bounded, seconds)
    budget.stopped_by = bounded.stopped_by
    assert isinstance(training.average, ActionNetwork)
    return training.average, training.progress


@torch.no_grad()
def probabilities_of(network: ActionNetwork, trace: Trace) -> Floats:
    device = network.lift.weight.device
    postures = torch.from_numpy(Postures(network.spec).push(trace.joints[:, None]))
    blank = np.full((len(trace), PLACES, network.tool_channels), np.nan, np.float16)
    tools = torch.from_numpy(blank if trace.tools is None else trace.tools)[:, None].float()
    state = torch.zeros(LAYERS, 1, WIDTH)
    probabilities, _ = Deployed(network).eval()(postures.to(device), tools.to(device), state.to(device))
    return np.asarray(probabilities[:, 0].cpu())
