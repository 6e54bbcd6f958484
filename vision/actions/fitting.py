"""Fitting the action network to labelled traces."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.actions.absence import Absence
from vision.actions.network import LAYERS, WIDTH, ActionNetwork, Deployed
from vision.actions.postures import Postures
from vision.actions.spec import ActionSpec
from vision.actions.streams import Lesson, Streams
from vision.actions.tools import PLACES
from vision.actions.traces import Trace
from vision.arrays import Floats
from vision.training.budget import Budget
from vision.training.loop import Progress, Training, best_device, fast_arithmetic

STREAMS, STEPS_A_BATCH = 32, 16
RATES = {"": 2e-3}
LABEL_SMOOTHING = 0.05
FORGET = 0.05  # how often a stream's state is cleared, each batch
WITHOUT_TOOLS = 0.25  # the share of streams that get none, so that the joints are learned from too
TOOL_DROPOUT = 0.4
STRANGER, NEW_STRANGER = 0.7, 0.15
SAMPLED_STEPS = 1500


def new_network(spec: ActionSpec, lessons: Sequence[Lesson], tool_channels: int) -> ActionNetwork:
    torch.manual_seed(0)
    network = ActionNetwork(spec, tool_channels)
    postures = Streams(lessons, spec, 128).batch(32).postures
    network.standardised.fit(torch.from_numpy(postures).flatten(0, 1), groups=2)
    if network.attention:
        every = sum(len(lesson.trace) for lesson in lessons) // SAMPLED_STEPS + 1
        some = torch.cat([_tools(network, lesson.trace[::every]) for lesson in lessons])
        network.attention.standardised.fit(some, groups=PLACES)
    return network.to(best_device())


def _tools(network: ActionNetwork, trace: Trace) -> Tensor:
    if trace.tools is None or not network.attention:
        return torch.full((len(trace), PLACES, network.tool_channels), torch.nan)
    return torch.from_numpy(trace.tools).float()


def fit(
    network: ActionNetwork, lessons: Sequence[Lesson], checkpoint: Path, budget: Budget, seconds: float, steps: int
) -> tuple[ActionNetwork, Progress]:
    """Truncated backpropagation: each stream's state runs on from batch to batch, as it will at the station."""
    device, streams = best_device(), Streams(lessons, network.spec, STREAMS)
    standardised = network.attention.standardised if network.attention else nn.Identity()
    table = torch.cat([standardised(_tools(network, each.trace).to(device)).bfloat16() for each in lessons])
    state = torch.zeros(LAYERS, STREAMS, WIDTH, device=device)
    # What another person or place would change in each stream's tool features. Adding it teaches the network to
    # tell actions apart by their tools, and not by the shirts and walls of the clips.
    strangers = table.new_zeros(STREAMS, *table.shape[1:])

    def kept(share_dropped: float, *shape: int) -> Tensor:
        return torch.rand(STREAMS, *shape, device=device) >= share_dropped

    def loss_at(share: float) -> Tensor:
        nonlocal state
        postures, rows, labels = (torch.from_numpy(part).to(device) for part in streams.batch(STEPS_A_BATCH))
        for stream in (~kept(NEW_STRANGER)).nonzero():
            strangers[stream] = STRANGER * table[streams.alike()].mean(1).diff(dim=0)
        channels = kept(TOOL_DROPOUT, *table.shape[1:]) * kept(WITHOUT_TOOLS, 1, 1) / (1 - TOOL_DROPOUT)
        tools = table[rows].add_(strangers).mul_(channels.bfloat16())
        with fast_arithmetic(device):
            tools = tools if torch.is_autocast_enabled(device.type) else tools.float()
            logits, state = network(postures, tools, state.detach() * kept(FORGET, 1))
        logits = logits.flatten(0, 1).float()
        return nn.functional.cross_entropy(logits, labels.flatten(), label_smoothing=LABEL_SMOOTHING)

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
    tools = _tools(network, trace)[:, None]
    state = torch.zeros(LAYERS, 1, WIDTH)
    probabilities, _ = Deployed(network).eval()(postures.to(device), tools.to(device), state.to(device))
    overrule = Absence(network.spec.absent_s).overrule
    return np.array(list(map(overrule, probabilities[:, 0].cpu().numpy(), trace.person.tolist())))
