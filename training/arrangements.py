"""Render MIDI arrangements as training sound that has no voice.

Backings get random instruments, a bass and drums. Leads play the melody alone on an instrument
that could be mistaken for a singer, with vibrato and slides.
"""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import mido
import numpy as np
import soundfile
from numpy.typing import NDArray

PASSAGE_S = 12.0
TICKS_PER_S = 960  # mido's default resolution and tempo
DRUMS = 9
VOICE_PROGRAMS = {52, 53, 54, 85, 91}  # General MIDI's sampled choirs
BACKING_PROGRAMS = [p for p in range(96) if p not in VOICE_PROGRAMS]
BACKING_PROGRAMS += [0, 1, 4, 24, 25, 26, 27, 29, 30, 48, 49] * 6
LEAD_PROGRAMS = [21, 22, 26, 27, 29, 29, 30, 30, 40, 40, 41, 42, 56, 57, 59, 60, 64, 65, 65, 66]
LEAD_PROGRAMS += [66, 67, 68, 69, 70, 71, 73, 74, 75, 77, 79, 80, 81, 82, 84, 110, 111]

Note = tuple[float, float, int, int]  # onset_s, offset_s, pitch, velocity
Event = tuple[float, mido.Message]


def passage(midi: mido.MidiFile, rng: np.random.Generator) -> tuple[list[list[Note]], float]:
    """Return each track's notes in a random passage, and the length of a beat."""
    beat_s = rng.uniform(0.4, 0.9)
    tracks: list[list[Note]] = []
    for track in midi.tracks:
        now_s, held, notes = 0.0, {}, []
        for message in track:
            now_s += message.time / midi.ticks_per_beat * beat_s
            if message.type == "note_on" and message.velocity > 0:
                held[message.note] = (now_s, message.velocity)
            elif message.type in ("note_on", "note_off") and message.note in held:
                onset_s, velocity = held.pop(message.note)
                notes.append((onset_s, now_s, message.note, velocity))
        if notes:
            tracks.append(notes)
    start_s = tracks[0][rng.integers(len(tracks[0]) * 3 // 4 + 1)][0]
    end_s = start_s + PASSAGE_S - 0.3
    return [
        [(a - start_s, min(b, end_s) - start_s, p, v) for a, b, p, v in t if start_s <= a < end_s]
        for t in tracks
    ], beat_s


def play(notes: list[Note], channel: int, program: int, shift: int, volume: int) -> list[Event]:
    events = [
        (0.0, mido.Message("program_change", channel=channel, program=program)),
        (0.0, mido.Message("control_change", channel=channel, control=7, value=volume)),
    ]
    for onset_s, offset_s, pitch, velocity in notes:
        fields = {"channel": channel, "note": int(np.clip(pitch + shift, 21, 108))}
        events.append((onset_s, mido.Message("note_on", velocity=velocity, **fields)))
        events.append((max(onset_s, offset_s - 0.002), mido.Message("note_off", **fields)))
    return events


def drum_pattern(beat_s: float, rng: np.random.Generator) -> list[Note]:
    chances = {
        36: [0.95, 0.1, 0.1, 0.4],
        int(rng.choice([37, 38, 39, 40])): [0.02, 0.05, 0.95, 0.1],
        int(rng.choice([42, 42, 46, 51, 54, 69])): [0.9, 0.8, 0.9, 0.8],
        int(rng.choice([45, 47, 49, 57, 63])): [0.15, 0.05, 0.05, 0.1],
    }
    return [
        (onset_s, onset_s + 0.1, drum, int(rng.integers(70, 125)))
        for step, onset_s in enumerate(np.arange(0, PASSAGE_S - 0.5, beat_s / 2))
        for drum, chance in chances.items()
        if rng.random() < chance[step % 4]
    ]


def backing(tracks: list[list[Note]], beat_s: float, rng: np.random.Generator) -> list[Event]:
    shift = int(rng.integers(-6, 6))
    chords = tracks[-1]
    bass = [note for note in chords if note[2] < 52]
    events = play(bass, 0, int(rng.integers(32, 40)), shift - 12, int(rng.integers(50, 110)))
    for channel, notes in enumerate([chords, chords, *tracks[1:-1]][:6], 1):
        octave = 12 * int(rng.integers(2))
        program = int(rng.choice(BACKING_PROGRAMS))
        events += play(notes, channel, program, shift + octave, int(rng.integers(60, 120)))
    if rng.random() < 0.7:
        kit = int(rng.choice([0, 8, 16, 24, 25, 32]))
        events += play(drum_pattern(beat_s, rng), DRUMS, kit, 0, int(rng.integers(70, 127)))
    return events


def lead(tracks: list[list[Note]], beat_s: float, rng: np.random.Generator) -> list[Event]:
    notes = sorted(tracks[0])
    legato = [(n[0], min(m[0], n[1] + beat_s), n[2], n[3]) for n, m in pairwise(notes)]
    events = play(legato, 0, int(rng.choice(LEAD_PROGRAMS)), int(rng.integers(-17, 4)), 110)
    time_s = np.arange(0, PASSAGE_S, 0.015)
    cents = rng.uniform(0, 45) * np.sin(2 * np.pi * rng.uniform(4.5, 7) * time_s)
    for onset_s, *_ in legato:
        if rng.random() < 0.25:
            since_s = time_s - onset_s
            cents -= (since_s >= 0) * rng.uniform(40, 150) * np.exp(-np.abs(since_s) / 0.07)
    bends = np.clip(cents * 8192 / 200, -8192, 8191)
    return events + [
        (t, mido.Message("pitchwheel", pitch=int(b))) for t, b in zip(time_s, bends, strict=True)
    ]


def synthesise(passages: list[list[Event]], soundfont: Path, rate: int) -> NDArray[np.float32]:
    track, last_tick = mido.MidiTrack(), 0
    for index, events in enumerate(passages):
        for time_s, message in sorted(events, key=lambda event: event[0]):
            tick = round((index * PASSAGE_S + time_s) * TICKS_PER_S)
            track.append(message.copy(time=tick - last_tick))
            last_tick = tick
    with tempfile.TemporaryDirectory() as folder:
        score, sound = f"{folder}/all.mid", f"{folder}/all.wav"
        mido.MidiFile(tracks=[track]).save(score)
        options = ["-niq", "-g", "0.3", "-r", str(rate), "-O", "float", "-F", sound]
        subprocess.run(["fluidsynth", *options, str(soundfont), score], check=True)
        samples: NDArray[np.float32] = soundfile.read(sound, dtype="float32")[0].mean(axis=1)
    return samples


def render(
    archive: Path, soundfont: Path, count: int, rate: int
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield `count` backings and as many leads from a tar file of arrangements, melody first."""
    rng = np.random.default_rng(0)
    with tarfile.open(archive) as tar:
        files = [tar.extractfile(member) for member in tar if member.name.endswith(".mid")]
        scores = [file.read() for file in files[:count] if file]
    passages = [passage(mido.MidiFile(file=io.BytesIO(score)), rng) for score in scores]
    length = int(PASSAGE_S * rate)
    for kind, arrange in (("backing", backing), ("lead", lead)):
        samples = synthesise([arrange(*p, rng) for p in passages], soundfont, rate)
        for start in range(0, len(samples) - length + 1, length):
            yield kind, samples[start : start + length]
