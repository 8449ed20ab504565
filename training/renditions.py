"""Whole songs in the forms that users bring, heard through the voice network.

The scorer's cohort and its calibration come from these. Real productions are heard as they are.
Clean voices are heard alone, over a band, in a whole production, and through a telephone's band.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import native, studio, takes
from .corpus import RATE, Clip, Corpus, Floats

SHIFTS = (0.0, -1.6, 1.6)  # semitones; each makes another person
PASSAGE_S = 6
PASSAGES_A_SONG = 4
SONGS_A_SINGER = 4
SPEAKERS_EVERY = 8
UNNAMED_EVERY = 2
TELEPHONE_HZ = 3750
LEAST_VOICED_FRAMES = 100
SINGING_SETS = ("mir1k", "nus", "ravdess", "stems", "medley")


@dataclass
class Rendition:
    source: str  # the set, whose people often share a room
    singer: str
    song: str
    shift: float
    form: str
    is_learned: bool  # by the embedding
    voiced: native.Voiced


def songs_of(clips: list[Clip]) -> dict[str, list[Clip]]:
    """A singer's songs or, where there is only one, a few parts of it. Short takes are pooled."""
    by_song = defaultdict(list)
    for clip in clips:
        by_song[clip.song].append(clip)
    if len(by_song) > 1 and np.median([len(clip.samples) for clip in clips]) > 5 * RATE:
        return dict(list(by_song.items())[:SONGS_A_SINGER])
    count = max(1, min(len(clips) // 2, SONGS_A_SINGER))
    edges = [len(clips) * i // count for i in range(count + 1)]
    return {f"{clips[0].song} {i}": clips[edges[i] : edges[i + 1]] for i in range(count)}


def passages(clips: list[Clip], shift: float, rng: Generator) -> Floats:
    chosen = [clips[i] for i in rng.permutation(len(clips))[:PASSAGES_A_SONG]]
    seconds = PASSAGE_S * max(1, 2 // len(chosen))
    lengths = [min(seconds, len(clip.samples) // RATE) * RATE for clip in chosen]
    speed = 2 ** (shift / 12)
    return np.concatenate(
        [studio.excerpt(c, n, speed, rng) for c, n in zip(chosen, lengths, strict=True)]
    )


def in_form(form: str, voice: Floats, sounds: Corpus, rng: Generator) -> Floats:
    if form == "band":
        return voice + studio.band(sounds, len(voice), rng) / studio.gain(rng.normal(0, 2))
    if form == "produced":
        return takes.produce(sounds, voice, 2, rng)
    return studio.low_pass(voice, TELEPHONE_HZ) if form == "telephone" else voice


Sound = tuple[str, Clip, str, float, str, Floats]  # set, a clip, song, shift, form, samples


def real(sounds: Corpus, rng: Generator) -> Iterator[Sound]:
    for clip in sounds.songs["heard"] + sounds.songs["unheard"]:
        for shift in SHIFTS:
            seconds = min(len(clip.samples) // RATE - 3, 70 if shift == 0 else 30)
            yield (
                "artists",
                clip,
                clip.song,
                shift,
                "real",
                studio.excerpt(clip, seconds * RATE, 2 ** (shift / 12), rng),
            )


def remixed(sounds: Corpus, rng: Generator) -> Iterator[Sound]:
    for source in SINGING_SETS:
        singers = defaultdict(list)
        for clip in sounds.voices[source]:
            if clip.singer != clip.song:
                singers[clip.singer].append(clip)
        for clips in singers.values():
            is_rich = source not in ("stems", "medley")
            for song, parts in songs_of(clips).items():
                for shift in SHIFTS if is_rich else SHIFTS[:1]:
                    voice = passages(parts, shift, rng)
                    for form in "solo", "band", str(rng.choice(["produced", "telephone"])):
                        yield source, parts[0], song, shift, form, in_form(form, voice, sounds, rng)


def crowd(sounds: Corpus, rng: Generator) -> Iterator[Sound]:
    """People with one recording each, who serve only in the cohort."""
    unnamed = [clip for clip in sounds.voices["stems"] if clip.singer == clip.song]
    groups = {
        "speech": sounds.voices["speech"][::SPEAKERS_EVERY],
        "chanted": sounds.made["chanted"][1::SPEAKERS_EVERY],
        "unnamed": (unnamed + 2 * sounds.voices["ssvd"])[::UNNAMED_EVERY],
    }
    for source, clips in groups.items():
        for clip in clips:
            voice = passages([clip], rng.uniform(-3, 3), rng)
            form = str(rng.choice(["solo", "solo", "telephone", "telephone", "band"]))
            if form == "telephone" and rng.random() < 0.3:
                voice = studio.hummed(voice, rng)
            yield source, clip, clip.song, 0, form, in_form(form, voice, sounds, rng)


PARTS = (real, remixed, crowd)


def heard(sounds: Corpus, ear: native.Ear, part: int) -> list[Rendition]:
    learned = {name for singers in takes.learned(sounds).values() for name in singers}
    found = []
    for source, clip, song, shift, form, samples in PARTS[part](
        sounds, np.random.default_rng(part)
    ):
        voiced = ear.hear(samples)
        if len(voiced) >= LEAST_VOICED_FRAMES:
            is_learned = clip.singer in learned
            found.append(Rendition(source, clip.singer, song, shift, form, is_learned, voiced))
    return found
