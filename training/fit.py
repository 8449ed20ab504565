"""The training loop that every recipe shares: seeded by step, and resumable."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .adopt import adopt
from .graph import Graph
from .pruning import Pruner

CHECKPOINT_S = 60
WARM_UP_STEPS = 60
DECAY_SHARE = 0.6  # the rate holds, then falls in a line over this share of the steps

Losses = Callable[[np.random.Generator], dict[str, Tensor]]


def arguments(description: str | None, steps: int, batch: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the weight file")
    parser.add_argument("--work", type=Path, default=Path("runs"), help="caches and checkpoints")
    parser.add_argument("--models", type=Path, default=Path("models"), help="to hear through")
    parser.add_argument("--workers", type=int, default=2, help="processes that make examples")
    parser.add_argument("--start-from", type=Path, help="a weight file to train further")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--batch", type=int, default=batch, help="examples in a step")
    parser.add_argument("--minutes", type=float, help="stop then; the same command goes on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    return parser


@cache
def has_bf16(device: str) -> bool:
    """Whether bfloat16 is in the hardware, where it about halves the time of a step."""
    if device == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.cuda.is_bf16_supported(including_emulation=False)


def quick_precision(options: argparse.Namespace) -> torch.autocast:
    device = torch.device(options.device).type
    return torch.autocast(device, torch.bfloat16, has_bf16(device))


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al., 2024).

    PyTorch's own takes only matrices and always works in bfloat16, which most CPUs emulate.
    """

    def __init__(self, parameters: list[nn.Parameter], lr: float, decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            update = weight.grad.lerp(momentum, 0.92).flatten(1)
            tall = update.shape[0] > update.shape[1]
            x = update.T if tall else update
            x = (x / (x.norm() + 1e-12)).to(torch.bfloat16 if has_bf16(x.device.type) else x.dtype)
            for _ in range(5):
                gram = x @ x.T
                x = torch.addmm(x, -4.775 * gram + 2.0315 * gram @ gram, x, beta=3.4445)
            gain = max(1.0, update.shape[0] / update.shape[1]) ** 0.5
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.sub_((x.T if tall else x).reshape(weight.shape), alpha=group["lr"] * gain)


def optimisers(model: nn.Module, rate: float, decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the convolutions that a batch norm follows, and Adam for the rest."""
    convolutions = [m for m in model.modules() if isinstance(m, nn.Conv2d) and m.bias is None]
    hidden = [m.weight for m in convolutions if isinstance(m.weight, nn.Parameter)]
    hidden = [weight for weight in hidden if weight.requires_grad]
    rest = [p for p in model.parameters() if p.requires_grad and all(p is not h for h in hidden)]
    return [Muon(hidden, rate, decay), torch.optim.Adam(rest, rate / 3, betas=(0.9, 0.98))]


@dataclass
class Run:
    model: nn.Module
    steppers: list[torch.optim.Optimizer]
    losses: Losses
    export: Callable[[], bytes]
    start: Callable[[], None]  # is called where there is no checkpoint
    pruner: Pruner | None = None


def graph_run(
    model: nn.Module,
    losses: Losses,
    options: argparse.Namespace,
    rate: float = 0.012,
    decay: float = 0.05,
) -> Run:
    """For a model that is a Graph, or holds one."""
    graph = next(module for module in model.modules() if isinstance(module, Graph))

    def start() -> None:
        if options.start_from:
            adopt(graph, options.start_from.read_bytes(), lambda: losses(np.random.default_rng(0)))

    steppers = optimisers(model.to(options.device), rate, decay)
    return Run(model, steppers, losses, graph.export, start)


def checkpoint_of(options: argparse.Namespace) -> Path:
    path: Path = options.work / f"{options.output.stem}.checkpoint"
    return path


def steps_done(options: argparse.Namespace) -> int:
    path = checkpoint_of(options)
    return int(torch.load(path, map_location="cpu")[0]) if path.exists() else 0


def fit(run: Run, options: argparse.Namespace) -> bool:
    """Minimise the sum of the losses, and write the weight file.

    Return whether the last step was reached.
    """
    model, steppers, pruner = run.model.train(), run.steppers, run.pruner
    deadline = time.monotonic() + 60 * (options.minutes or float("inf"))
    options.output.parent.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    rates = [[group["lr"] for group in stepper.param_groups] for stepper in steppers]
    checkpoint, done, saved_at = checkpoint_of(options), 0, time.monotonic()
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, map_location=options.device)
        for part, state in zip([model, *steppers], states, strict=True):
            part.load_state_dict(state)
    else:
        run.start()
    history: dict[str, list[Tensor]] = defaultdict(list)
    for step in range(done + 1, options.steps + 1):
        left = (options.steps + 1 - step) / (DECAY_SHARE * options.steps)
        terms = run.losses(np.random.default_rng([options.seed, step]))
        model.zero_grad()
        torch.stack(list(terms.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        if pruner:
            pruner.before_step(step)
        for stepper, fulls in zip(steppers, rates, strict=True):
            for group, full in zip(stepper.param_groups, fulls, strict=True):
                group["lr"] = full * min(1.0, step / WARM_UP_STEPS, left)
            stepper.step()
        if pruner:
            pruner.after_step(step)
        for name, value in terms.items():
            history[name].append(value.detach())
        is_late = time.monotonic() > deadline
        if time.monotonic() > saved_at + CHECKPOINT_S or step == options.steps or is_late:
            means = {name: torch.stack(values).mean() for name, values in history.items()}
            line = " ".join(f"{name} {mean:.4f}" for name, mean in means.items())
            print(time.strftime("%X"), f"step {step}: {line}", flush=True)
            if not all(weight.isfinite().all() for weight in model.parameters()):
                raise SystemExit("The weights are no longer finite. The last checkpoint stands.")
            history.clear()
            partial = checkpoint.with_suffix(".partial")
            torch.save([step, model.state_dict(), *(s.state_dict() for s in steppers)], partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
        if is_late and step < options.steps:
            options.output.write_bytes(run.export())
            return False
    options.output.write_bytes(run.export())
    return True
