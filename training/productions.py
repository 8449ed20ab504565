"""Label real songs with an earlier voice network, so that the next can learn from them.

The labels are the model's. It hears each song at three speeds, and only what they agree on counts.
Where people marked the sung passages, everything outside them has no voice.
"""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from . import corpus, native, studio
from .corpus import HOP, RATE, Clip, Corpus, Floats, Groups

SEMITONES = (0, -2, 2)
SURE, UNSURE = 0.8, 0.12  # mean probabilities of a voice
AGREEMENT_OCTAVES = 0.04
MARGIN_FRAMES = 8  # round a marked passage, whose ends are not exact
PASSAGE_FRAMES = 6 * RATE // HOP
LEAST_VOICED_SHARE = 0.45  # of a passage that is kept as a voice
LEAST_VOICE_POWER = 0.15  # of the song's there; a fainter voice comes out too damaged


def consensus(samples: Floats, ear: native.Ear) -> tuple[Floats, Floats, Floats]:
    """Return the voice, the pitch or PITCHLESS, and the probability of a voice."""
    size = studio.quick_size(len(samples))
    padded, hops = np.pad(samples, (0, size - len(samples))), np.arange(len(samples) // HOP + 1)
    voices, pitches, confidences = [], [], []
    for semitones in SEMITONES:
        played = studio.quick_size(size * 2 ** (-semitones / 12))
        voice, hz, confidence = (t.numpy() for t in ear.separate(studio.stretched(padded, played)))
        at = np.arange(len(hz)) * size / played
        voices.append(studio.stretched(voice, size)[: len(samples)])
        pitches.append(corpus.resample_pitch(at, hz, hops.astype(float)) * (played / size))
        confidences.append(np.interp(hops, at, confidence))
    agrees = np.ptp(np.log2(pitches), axis=0) < AGREEMENT_OCTAVES
    pitch_hz = np.where(agrees, np.median(pitches, 0), corpus.PITCHLESS).astype(np.float32)
    return np.mean(voices, 0), pitch_hz, np.mean(confidences, 0)


def passages(song: Clip, voice: Floats) -> list[Clip]:
    found = []
    for first in range(0, len(song.pitch_hz) - PASSAGE_FRAMES, PASSAGE_FRAMES):
        pitch_hz = song.pitch_hz[first : first + PASSAGE_FRAMES + 1]
        span = slice(first * HOP, (first + PASSAGE_FRAMES) * HOP)
        least_power = LEAST_VOICE_POWER * studio.power(song.samples[span].astype(np.float32))
        if np.mean(pitch_hz > 0) > LEAST_VOICED_SHARE and studio.power(voice[span]) > least_power:
            found.append(Clip(corpus.normalised(voice[span]), song.singer, song.song, pitch_hz))
    return found


def labelled(songs: list[Clip], ear: native.Ear, workers: int) -> Groups:
    groups: Groups = {"labelled": [], "guessed": [], "separated": []}
    with ThreadPoolExecutor(workers) as threads:
        found = list(threads.map(lambda s: consensus(s.samples.astype(np.float32), ear), songs))
    for song, (voice, pitch_hz, confidence) in zip(songs, found, strict=True):
        pitch_hz[confidence < SURE] = np.nan
        pitch_hz[confidence < UNSURE] = 0
        if song.sung is not None:
            near = np.convolve(song.sung, np.ones(2 * MARGIN_FRAMES + 1), "same") > 0
            # In a sung passage, a long stretch with no voice is the network's miss.
            heard = np.convolve(confidence > 0.5, np.ones(3 * MARGIN_FRAMES + 1), "same") > 0
            pitch_hz[song.sung & ~heard] = np.nan
            pitch_hz[~near] = 0
        song.pitch_hz = pitch_hz
        groups["guessed" if song.sung is None else "labelled"].append(song)
        groups["separated"] += passages(song, voice)
    return groups


def label(sounds: Corpus, ear: native.Ear, work: Path, workers: int = 1) -> None:
    """Add the groups `labelled` and `guessed` to the songs, and `separated` to the made voices."""
    path = work / "heard" / ear.name / "productions.pickle"
    if not path.exists():
        corpus.save(labelled(sounds.songs["heard"], ear, workers), path)
    groups: Groups = pickle.loads(path.read_bytes())
    sounds.made["separated"] = groups.pop("separated")
    sounds.songs |= groups
