"""Random productions of a voice and a band: pitch shift, effects, mastering and codecs."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .corpus import HOP, RATE, Clip, Corpus, Floats, Groups, Halves, resample_pitch

BAND_SHARES = {"bands": 0.31, "mir1k": 0.29, "backing": 0.14, "games": 0.26}
LEAD_SHARES = {"lead": 0.7, "instruments": 0.3}
EDGE = 256  # samples at each end of an excerpt that a change of speed spoils
TOP_HZ = 7300  # the recordings fade above this
ROOM_COUNT = 200
TAIL = 8192  # room for the reverberation, which would wrap round

Spectrum = NDArray[np.complex64]


def choose(groups: Groups, shares: dict[str, float], rng: Generator) -> Clip:
    weights = np.array(list(shares.values()))
    clips = groups[list(shares)[rng.choice(len(shares), p=weights / weights.sum())]]
    return clips[rng.integers(len(clips))]


def rfft(samples: Floats, size: int | None = None) -> Spectrum:
    """Divided by the size. Unscaled, NumPy takes twice as long, in double precision."""
    return np.fft.rfft(samples, size, norm="forward").astype(np.complex64, copy=False)


def irfft(spectrum: Spectrum, size: int) -> Floats:
    return (np.fft.irfft(spectrum, size) * size).astype(np.float32, copy=False)


@cache
def quick_sizes() -> NDArray[np.int64]:
    """The lengths whose FFT is quick, in order."""
    sizes = np.array([2])
    for prime in (2, 3, 5, 7):
        sizes = np.outer(sizes, prime ** np.arange(int(np.log(1 << 24) / np.log(prime)))).ravel()
        sizes = sizes[sizes <= 1 << 24]
    return np.sort(sizes)


def quick_size(least: float) -> int:
    return int(quick_sizes()[np.searchsorted(quick_sizes(), least)])


def stretched(samples: Floats, size: int) -> Floats:
    """Resample. What slowing leaves empty is filled with a copy of the band below, or a network
    would learn that nothing is there."""
    spectrum = np.zeros(size // 2 + 1, np.complex64)
    source = rfft(samples)[: len(spectrum)]
    spectrum[: len(source)] = source
    top = min(len(spectrum), len(samples) * TOP_HZ // RATE)
    missing = min(len(spectrum) - top, top * 2 // 3)
    spectrum[top : top + missing] = 0.7 * source[top - missing : top]
    return irfft(spectrum, size)


class Cut:
    """A random stretch of a clip, to be played at about `speed`. A short clip repeats."""

    def __init__(self, clip: Clip, length: int, speed: float, rng: Generator) -> None:
        self.length, self.size = length, quick_size(length + 2 * EDGE)
        self.needed = quick_size(self.size * speed)
        self.speed = self.needed / self.size
        self.start = int(rng.integers(max(1, len(clip.samples) - self.needed)))
        places = self.start + (EDGE + np.arange(length // HOP) * HOP) * self.speed
        self.hops = places % len(clip.samples) / HOP

    def sound(self, samples: Halves) -> Floats:
        piece = samples[self.start : self.start + self.needed].astype(np.float32)
        return stretched(np.resize(piece, self.needed), self.size)[EDGE : EDGE + self.length]

    def pitch(self, pitch_hz: Floats) -> Floats:
        moved = resample_pitch(np.arange(len(pitch_hz), dtype=float), pitch_hz, self.hops)
        return moved * np.float32(self.speed)


def excerpt(clip: Clip, length: int, speed: float, rng: Generator) -> Floats:
    return Cut(clip, length, speed, rng).sound(clip.samples)


def power(samples: Floats) -> float:
    return float(samples @ samples) / len(samples) + 1e-9


def unit(samples: Floats) -> Floats:
    return samples / np.float32(power(samples) ** 0.5)


def gain(db: float) -> np.float32:
    return np.float32(10 ** (db / 20))


def noise(length: int, rng: Generator) -> Floats:
    return rng.standard_normal(length, dtype=np.float32)


@cache
def room(index: int, size: int) -> Spectrum:
    """The response, at unit power, of a room's or a plate's tail, at times with echoes."""
    rng = np.random.default_rng(index)
    time_s = np.arange(RATE) / RATE
    tail = noise(RATE, rng) * 10 ** (-3 * time_s / np.exp(rng.uniform(np.log(0.15), np.log(2.5))))
    tail[: int(rng.uniform(0.003, 0.05) * RATE)] = 0
    if index % 4 == 0:
        delay = int(rng.uniform(0.08, 0.4) * RATE)
        tail[[delay, 2 * delay]] += np.linalg.norm(tail) * np.array([1, 0.35])
    response = np.fft.rfft(tail / np.linalg.norm(tail), size)
    damping = 1 / (1 + np.linspace(0, rng.uniform(0, 3), len(response)))
    damped: Spectrum = (response * damping).astype(np.complex64)
    return damped


def equaliser(bins: int, spread_db: float, rng: Generator) -> Floats:
    """Smooth random gains, half on a linear frequency axis and half on a logarithmic one."""
    hz = np.arange(513) * (RATE / 1024)
    db = np.interp(hz * (12 / RATE), range(7), rng.normal(0, 0.7 * spread_db, 7))
    db += np.interp((np.log2(hz + 40) - 5.5) / 1.07, range(8), rng.normal(0, 0.7 * spread_db, 8))
    gains = 10 ** (db / 20)
    gains[hz > rng.uniform(7450, 8300)] = 0  # as resamplers leave it
    if rng.random() < 0.3:
        gains /= np.sqrt(1 + (rng.uniform(60, 260) / (hz + 1)) ** 4)
    return np.repeat(gains.astype(np.float32), np.diff(np.arange(514) * bins // 513))


def colour(samples: Floats, spread_db: float, wet_db: float | None, rng: Generator) -> Floats:
    """Equalise, and add reverberation at `wet_db`."""
    size = quick_size(len(samples) + TAIL)
    spectrum = rfft(samples, size)
    spectrum *= equaliser(len(spectrum), spread_db, rng)
    if wet_db is not None:
        spectrum *= 1 + gain(wet_db) * room(int(rng.integers(ROOM_COUNT)), size)
    return irfft(spectrum, size)[: len(samples)]


def compression(samples: Floats, amount: float) -> Floats:
    """Return a compressor's gain for each sample."""
    block = 160
    levels = np.convolve((samples.reshape(-1, block) ** 2).mean(1), np.hanning(9) / 4, "same")
    gains = (1 + levels / (0.1 * power(samples))) ** (-amount / 2)
    ramp = np.diff(gains, append=gains[-1])[:, None] * np.linspace(0, 1, block, endpoint=False)
    curve: Floats = (gains[:, None] + ramp).astype(np.float32).ravel()
    return curve


def doubled(samples: Floats, rng: Generator) -> Floats:
    index = np.arange(len(samples))
    knots = rng.uniform(200, 480, len(samples) // 6000 + 2)
    delay = np.interp(index, np.linspace(0, len(samples), len(knots)), knots)
    copy = np.interp(index - delay, index, samples).astype(np.float32)
    return samples + gain(rng.uniform(-10, -2)) * copy


def codec(samples: Floats, rng: Generator) -> Floats:
    """Quantise short transforms with a step for each band, as perceptual codecs do."""
    spectra = rfft(samples.reshape(-1, HOP))
    bands = np.ascontiguousarray(spectra[:, :-1]).view(np.float32).reshape(-1, 16)
    steps = np.sqrt((bands**2).mean(1, keepdims=True)) * np.float32(rng.uniform(0.1, 0.6)) + 1e-9
    coded = (np.round(bands / steps) * steps).view(np.complex64).reshape(len(spectra), -1)
    return irfft(coded, HOP).ravel()


def low_pass(samples: Floats, cutoff_hz: float) -> Floats:
    spectrum = rfft(samples)
    spectrum[..., int(2 * cutoff_hz / RATE * spectrum.shape[-1]) :] = 0
    return irfft(spectrum, samples.shape[-1])


def hummed(samples: Floats, rng: Generator) -> Floats:
    """As if through closed lips: little is left above the first few harmonics."""
    spectrum = rfft(samples)
    hz = np.linspace(0, RATE / 2, len(spectrum), dtype=np.float32)
    gains = 0.02 + 1 / (1 + (hz / np.float32(rng.uniform(250, 500))) ** 3)
    return unit(irfft(spectrum * gains, len(samples))) * np.float32(power(samples) ** 0.5)


def oddity(length: int, rng: Generator) -> Floats:
    """Noise, a test tone, a sweep, mains hum or clicks."""
    kind = rng.integers(4)
    if kind == 0:
        return colour(noise(length, rng), 12, None, rng)
    if kind == 1:
        clicks = np.zeros(length, np.float32)
        clicks[rng.integers(length) % 3000 :: rng.integers(2000, 30000)] = 1
        return colour(clicks, 8, rng.uniform(-30, 0), rng)
    octaves = np.linspace(0, rng.normal() * (rng.random() < 0.3), length)
    phase = 2 * np.pi * np.cumsum(50 * 2 ** (rng.uniform(0, 5) + octaves)) / RATE
    wave = np.sin(phase) if kind == 2 else np.sin(phase + rng.uniform(0, 4) * np.sin(phase))
    gate = np.sin(np.arange(length) / RATE * rng.uniform(0, 8) + 1) > -0.5
    tone: Floats = (wave * gate).astype(np.float32)
    return tone


def lead(corpus: Corpus, length: int, rng: Generator) -> Floats:
    """An instrument that plays a tune, through the effects that a voice gets."""
    clip = choose(corpus.bands, LEAD_SHARES, rng)
    return unit(treated(excerpt(clip, length, 2 ** (rng.uniform(-8, 6) / 12), rng), 5, rng))


def band(corpus: Corpus, length: int, rng: Generator) -> Floats:
    def layer() -> Floats:
        speed = 2 ** (rng.uniform(-4, 4) / 12)
        return unit(excerpt(choose(corpus.bands, BAND_SHARES, rng), length, speed, rng))

    samples = layer()
    if rng.random() < 0.2:
        samples += gain(rng.uniform(-10, 0)) * layer()
    if rng.random() < 0.15:
        samples += gain(rng.uniform(-9, 4)) * lead(corpus, length, rng)
    return unit(colour(samples, 4, rng.uniform(-15, 0) if rng.random() < 0.15 else None, rng))


def treated(voice: Floats, spread_db: float, rng: Generator) -> Floats:
    """The voice after a studio's effects, at the power that it came with."""
    before = power(voice)
    if rng.random() < 0.35:
        voice = voice * compression(voice, rng.uniform(0.3, 0.8))
    if rng.random() < 0.1:
        voice = doubled(voice, rng)
    if rng.random() < 0.05:
        voice = np.tanh(unit(voice) * np.float32(rng.uniform(0.3, 1.2)))
    wet_db = rng.uniform(-20, -3) if rng.random() < 0.4 else None
    return unit(colour(voice, spread_db, wet_db, rng)) * np.float32(before**0.5)


def master(
    voice: Floats, backing: Floats, rng: Generator, narrow_share: float = 0.1
) -> tuple[Floats, Floats]:
    """Return the voice and the mixture, after a limiter, noise, a codec and a narrow channel."""
    mixture = voice + backing
    if rng.random() < 0.25:
        curve = compression(mixture, rng.uniform(0.2, 0.7))
        voice, mixture = voice * curve, mixture * curve
    if rng.random() < 0.2:
        hiss = noise(len(mixture), rng)
        mixture = mixture + gain(rng.uniform(-50, -20)) * np.float32(power(mixture) ** 0.5) * hiss
    if rng.random() < 0.05:
        limit = np.float32(rng.uniform(0.7, 3) * power(mixture) ** 0.5)
        mixture = np.clip(mixture, -limit, limit)
    if rng.random() < 0.12:
        mixture = codec(mixture, rng)
    if rng.random() < narrow_share:
        cutoff_hz = rng.choice([3700, 3900, rng.uniform(4000, 7500)])
        voice, mixture = low_pass(np.stack([voice, mixture]), cutoff_hz)
    return voice, mixture
