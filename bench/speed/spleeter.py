"""Spleeter's two-stem architecture (Hennequin et al., 2020) in PyTorch, with random weights."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

WINDOW, HOP, FRAMES, BINS = 4096, 1024, 512, 1024
CHANNELS = [2, 16, 32, 64, 128, 256, 512]


class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList()
        self.up = nn.ModuleList()
        for outer, inner in zip(CHANNELS, CHANNELS[1:], strict=False):
            down = nn.Conv2d(outer, inner, 5, 2, 2)
            self.down.append(nn.Sequential(down, nn.BatchNorm2d(inner), nn.LeakyReLU(0.2)))
            taken = inner if inner == CHANNELS[-1] else 2 * inner
            given = 1 if outer == CHANNELS[0] else outer
            up = nn.ConvTranspose2d(taken, given, 5, 2, 2, 1)
            self.up.insert(0, nn.Sequential(up, nn.ReLU(), nn.BatchNorm2d(given)))
        self.last = nn.Conv2d(1, 2, 4, dilation=2, padding=3)

    def forward(self, magnitudes: Tensor) -> Tensor:
        skipped = [magnitudes]
        for layer in self.down:
            skipped.append(layer(skipped[-1]))
        x = self.up[0](skipped.pop())
        for layer in self.up[1:]:
            x = layer(torch.cat([skipped.pop(), x], 1))
        return torch.sigmoid(self.last(x)) * magnitudes


class Spleeter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stems = nn.ModuleList([UNet(), UNet()])

    @torch.inference_mode()
    def separate(self, sound: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        window = torch.hann_window(WINDOW)
        spectra = torch.stft(
            torch.from_numpy(sound.T), WINDOW, HOP, window=window, return_complex=True
        )
        count = spectra.shape[2]
        tiles = functional.pad(spectra[None, :, :BINS].abs(), (0, -count % FRAMES)).split(FRAMES, 3)
        powers = [torch.cat([stem(tile) for tile in tiles], 3)[0] ** 2 for stem in self.stems]
        total = powers[0] + powers[1] + 1e-10
        masks = [functional.pad(p / total, (0, 0, 0, WINDOW // 2 + 1 - BINS)) for p in powers]
        return [
            torch.istft(spectra * mask[:, :, :count], WINDOW, HOP, window=window).numpy().T
            for mask in masks
        ]
