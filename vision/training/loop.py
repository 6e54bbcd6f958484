"""Train any network for a span of time, with checkpoints that a later run resumes from."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from vision.errors import InputError
from vision.training.budget import Budget

CHECKPOINT_EVERY_STEPS = 100
WARM_UP_SHARE = 0.02
WEIGHT_DECAY = 0.05
SCORED_AT_SHARES = (0.4, 0.55, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class Progress:
    step: int = 0
    elapsed_s: float = 0.0
    loss: float = math.nan  # smoothed over about fifty steps


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


class Training:
    """AdamW with cosine decay over time, and a moving average of the weights, which is the result."""

    def __init__(
        self, network: nn.Module, rates: Mapping[str, float], checkpoint: Path, weight_decay: float = WEIGHT_DECAY
    ) -> None:
        """``rates`` gives the peak learning rate by parameter-name prefix; the first that fits applies."""
        self.network = network
        self.average = copy.deepcopy(network).eval()
        self.checkpoint = checkpoint
        self.progress = Progress()
        self.losses: list[float] = []  # at each checkpoint
        self.scores: list[tuple[int, float]] = []  # by step
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in network.named_parameters():
            if parameter.requires_grad:
                rate = next(rate for prefix, rate in rates.items() if name.startswith(prefix))
                groups.setdefault((rate, weight_decay if parameter.ndim > 1 else 0.0), []).append(parameter)
        self.optimiser = torch.optim.AdamW(
            [{"params": group, "peak": rate, "weight_decay": decay} for (rate, decay), group in groups.items()],
            fused=True,
        )
        if checkpoint.exists():
            self._resume()

    def run(
        self,
        loss_at: Callable[[float], Tensor],
        budget: Budget,
        seconds: float,
        score: Callable[[], float] | None = None,
        patience: int | None = None,
    ) -> None:
        """Step until ``seconds`` are spent, or a stop rule holds. ``loss_at`` gets the share already gone.

        With ``score``, which judges ``average`` on validation data, the best-scoring average is kept. With
        ``patience`` too, each checkpoint is scored, and the run ends once that many in a row were no better.
        """
        self.network.train()
        total_s = max(1.0, seconds + min(budget.cut_s, self.progress.elapsed_s))
        began = budget.clock() - self.progress.elapsed_s
        best, best_at, share = None, 0, self._share(total_s, budget)
        while share < 1:
            self._step(loss_at, share)
            self.progress = replace(self.progress, elapsed_s=budget.clock() - began)
            before, share = share, self._share(total_s, budget)
            if at_checkpoint := self.progress.step % CHECKPOINT_EVERY_STEPS == 0:
                self.losses.append(self.progress.loss)
                self.save()
                if reason := budget.rules.reason(self.losses):
                    budget.stopped_by, share = reason, 1.0
            if score and (any(before < due <= share for due in SCORED_AT_SHARES) or (patience and at_checkpoint)):
                self.scores.append((self.progress.step, score()))
                if best is None or self.scores[-1][1] >= self.scores[best_at][1]:
                    best, best_at = copy.deepcopy(self.average.state_dict()), len(self.scores) - 1
                elif patience and len(self.scores) - best_at > patience:
                    budget.stopped_by, share = "oscillation", 1.0
            budget.report("training", self.progress.step, self.progress.loss)
        if best is not None:
            self.average.load_state_dict(best)

    def _share(self, total_s: float, budget: Budget) -> float:
        return max(self.progress.elapsed_s / total_s, self.progress.step / budget.most_steps)

    def _step(self, loss_at: Callable[[float], Tensor], share: float) -> None:
        step, before = self.progress.step + 1, self.progress.loss
        warm_up = min(1.0, max(share / WARM_UP_SHARE, step / 300))
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * warm_up * (0.01 + 0.99 * (1 + math.cos(math.pi * share)) / 2)
        loss = loss_at(share)
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        if nn.utils.clip_grad_norm_(self.network.parameters(), 10.0, foreach=True).isfinite():
            self.optimiser.step()
        smoothed = before + (loss.item() - before) / min(step, 50) if math.isfinite(before) else loss.item()
        self.progress = replace(self.progress, step=step, loss=smoothed)
        self._update_average(step)

    def _update_average(self, step: int) -> None:
        averaged, current = (
            [value.data for value in (*each.parameters(), *each.buffers()) if value.is_floating_point()]
            for each in (self.average, self.network)
        )
        torch._foreach_lerp_(averaged, current, max(0.001, 10 / (step + 9)))

    def save(self) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        tensors |= {f"average/{name}": value for name, value in self.average.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
        tensors["progress"] = torch.tensor([self.progress.step, self.progress.elapsed_s, self.progress.loss])
        tensors["losses"] = torch.tensor(self.losses)
        partial = self.checkpoint.with_suffix(".partial")
        save_file({name: value.contiguous() for name, value in tensors.items()}, partial)
        partial.replace(self.checkpoint)  # atomic, so a kill at any moment leaves a whole checkpoint

    def _resume(self) -> None:
        def part(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}

        try:
            tensors = load_file(self.checkpoint)
            self.network.load_state_dict(part("network/"))
            self.average.load_state_dict(part("average/"))
        except (SafetensorError, RuntimeError) as error:
            raise InputError(
                "%(file)s: left by a run with other settings; repeat those, or delete it to start afresh",
                file=self.checkpoint,
            ) from error
        parameters = (parameter for group in self.optimiser.param_groups for parameter in group["params"])
        for index, parameter in enumerate(parameters):
            # The fused optimiser needs each moment laid out in memory as its parameter is.
            self.optimiser.state[parameter] = {
                name: value.to(parameter.device) if name == "step" else torch.empty_like(parameter).copy_(value)
                for name, value in part(f"optimiser/{index}/").items()
            }
        self.losses = tensors["losses"].tolist()
        step, elapsed_s, loss = tensors["progress"].tolist()
        self.progress = Progress(int(step), elapsed_s, loss)
