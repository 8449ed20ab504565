"""Take blocks of weights out of a network while it trains. The C code skips a block of zeros.

A block's worth is the square of what it adds to the loss, to first order (Molchanov et al., 2019).
That ranks the blocks of one layer well, but not those of layers under different losses, so each
layer has its own density. The blocks go on the cubic schedule of Zhu and Gupta (2017).
"""

import torch
from torch import Tensor

from .graph import BLOCK_CHANNELS, BLOCK_DEPTH, Graph

EVERY_STEPS = 20
MEMORY = 0.98  # of the worth, from step to step
# Shares of the steps. Before the first, blocks that an earlier run took out grow back. After the
# second, the network recovers.
FIRST_SHARE, LAST_SHARE = 0.35, 0.7


def in_blocks(weight: Tensor) -> Tensor:
    """View [channel, input, tap, width] as [tile, channel, quad, input, tap, width]."""
    return weight.unflatten(1, (-1, BLOCK_DEPTH)).unflatten(0, (-1, BLOCK_CHANNELS))


class Pruner:
    """Leaves each named layer that share of its blocks."""

    def __init__(self, graph: Graph, densities: dict[str, float], steps: int) -> None:
        self.weights = {name: graph.convolutions[name].conv.weight for name in densities}
        self.densities = densities
        self.first_step, self.last_step = FIRST_SHARE * steps, LAST_SHARE * steps
        self.worths = {name: torch.zeros(()) for name in densities}
        self.kept: dict[str, Tensor] = {}

    @torch.no_grad()
    def before_step(self, step: int) -> None:
        if step < self.first_step:
            return
        for name, weight in self.weights.items():
            assert weight.grad is not None
            if name not in self.kept:
                self.kept[name] = in_blocks(weight).abs().amax((1, 3), keepdim=True) > 0
            gradient = in_blocks(weight.grad).mul_(self.kept[name])
            effects = (gradient * in_blocks(weight)).sum(3, keepdim=True)
            self.worths[name] = MEMORY * self.worths[name] + effects.square().sum(1, keepdim=True)

    @torch.no_grad()
    def after_step(self, step: int) -> None:
        if step < self.first_step:
            return
        left = max(0.0, (self.last_step - step) / (self.last_step - self.first_step))
        for name, density in self.densities.items():
            if step % EVERY_STEPS == 0 and step < self.last_step + EVERY_STEPS:
                worth = self.worths[name] * self.kept[name]
                self.kept[name] &= worth >= worth.quantile((1 - density) * (1 - left**3))
            in_blocks(self.weights[name]).mul_(self.kept[name])
