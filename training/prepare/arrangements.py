"""Render MIDI arrangements as training sound that has no voice.

Backings get random instruments, a bass and drums. Leads play the melody alone on an instrument
that could be mistaken for a singer, with a player's vibrato, slides, swells and timing.
"""

import io
import subprocess
import tarfile
import tempfile
from itertools import pairwise
from pathlib import Path

import mido
import numpy as np
import soundfile

from ..corpus import RATE, Clip, Floats, normalised
from .recordings import through_opus

PASSAGE_S = 12.0
TICKS_PER_S = 960  # mido's default resolution and tempo
DRUMS = 9
VOICE_PROGRAMS = {52, 53, 54, 85, 91}  # General MIDI's sampled choirs
UNHEARD_PROGRAMS = {70, 71}  # bassoon and clarinet, which measure unheard instruments
BACKING_PROGRAMS = [p for p in range(96) if p not in VOICE_PROGRAMS | UNHEARD_PROGRAMS]
BACKING_PROGRAMS += [0, 1, 4, 24, 25, 26, 27, 29, 30, 48, 49] * 6
LEAD_PROGRAMS = [21, 22, 26, 27, 29, 29, 30, 30, 40, 40, 41, 42, 56, 57, 59, 60, 64, 65, 65, 66]
LEAD_PROGRAMS += [66, 67, 68, 69, 73, 74, 75, 77, 79, 80, 81, 82, 84, 110, 111, 42, 43, 57, 58]
LEAD_PROGRAMS += [16, 19, 20, 23, 48, 56, 60, 61, 68, 69, 72, 73, 76, 78, 83, 86, 87, 109]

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
    slowness = rng.choice([1, 1, 1.5, 2.5])
    notes = sorted(
        (max(0, a * slowness + rng.normal(0, 0.02)), b * slowness, p, int(rng.integers(60, 125)))
        for a, b, p, _ in tracks[0]
        if b * slowness < PASSAGE_S - 0.3
    )
    legato = [(n[0], min(m[0], n[1] + beat_s), n[2], n[3]) for n, m in pairwise(notes)]
    events = play(legato, 0, int(rng.choice(LEAD_PROGRAMS)), int(rng.integers(-26, 10)), 110)
    time_s = np.arange(0, PASSAGE_S, 0.015)
    cycle = np.sin(2 * np.pi * 0.015 * np.cumsum(rng.normal(rng.uniform(4.5, 7), 1, len(time_s))))
    cents = np.interp(time_s, np.arange(0, 13, 0.25), rng.normal(0, rng.uniform(0, 10), 52))
    swell = np.interp(time_s, np.arange(0, 13, 0.25), rng.normal(105, rng.uniform(0, 14), 52))
    depth, slide_share = max(0, rng.uniform(-15, 50)), rng.uniform(-0.2, 0.5)
    for onset_s, offset_s, *_ in legato:
        age_s = time_s - onset_s
        sounding = (age_s >= 0) & (time_s < offset_s)
        cents += sounding * depth * cycle * np.clip(age_s / rng.uniform(0.05, 0.5), 0, 1)
        if rng.random() < slide_share:
            cents -= sounding * rng.uniform(40, 150) * np.exp(-np.abs(age_s) / 0.07)
    bends = np.clip(cents * 8192 / 200, -8192, 8191)
    for t, bend, level in zip(time_s, bends, swell.clip(0, 127), strict=True):
        events.append((t, mido.Message("pitchwheel", pitch=int(bend))))
        events.append((t, mido.Message("control_change", control=11, value=int(level))))
    return events


def synthesise(passages: list[list[Event]], soundfont: Path) -> Floats:
    track, last_tick = mido.MidiTrack(), 0
    for index, events in enumerate(passages):
        for time_s, message in sorted(events, key=lambda event: event[0]):
            tick = round((index * PASSAGE_S + time_s) * TICKS_PER_S)
            track.append(message.copy(time=tick - last_tick))
            last_tick = tick
    with tempfile.TemporaryDirectory() as folder:
        score, sound = f"{folder}/all.mid", f"{folder}/all.wav"
        mido.MidiFile(tracks=[track]).save(score)
        options = ["-niq", "-g", "0.3", "-r", str(RATE), "-O", "float", "-F", sound]
        options += ["-R", "0", "-C", "0", "-o", "synth.default-soundfont="]
        subprocess.run(["fluidsynth", *options, str(soundfont), score], check=True)
        samples: Floats = soundfile.read(sound, dtype="float32")[0].mean(axis=1)
    return samples


def render(
    archive: Path, soundfont: Path, is_lead: bool, count: int, rng: np.random.Generator
) -> list[Clip]:
    """Return up to `count` passages from a tar file of arrangements, melody first."""
    with tarfile.open(archive) as tar:
        files = [tar.extractfile(member) for member in tar if member.name.endswith(".mid")]
        scores = [file.read() for file in files if file]
    chosen = [
        mido.MidiFile(file=io.BytesIO(scores[i])) for i in rng.permutation(len(scores))[:count]
    ]
    arrange = lead if is_lead else backing
    samples = synthesise([arrange(*passage(score, rng), rng) for score in chosen], soundfont)
    length = int(PASSAGE_S * RATE)
    passages = samples[: len(samples) // length * length].reshape(-1, length)
    return [
        Clip(normalised(through_opus(sound, rng) if rng.random() < 0.6 else sound))
        for sound in passages
        if np.abs(sound).max() > 1e-3
    ]
