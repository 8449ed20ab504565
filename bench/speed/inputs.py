"""Makes the recordings that are timed, once, from a folder of music or from the demo's songs."""

import csv
import shutil
import subprocess
from pathlib import Path

SIZES = ["clip", "song", "wav", "long", "folder", "labelled"]
NAMES = {"wav": "song.wav", "folder": "folder", "labelled": "labelled.csv"}
CLIP_S, SONG_S, LONG_S = 3, 240, 3 * 3600
EXCERPT_COUNT = 8  # that make the song
FILE_COUNT = 1000
FILE_S = 10.1  # does not divide the song, so that the files differ
LABELLED_COUNT, SINGER_COUNT = 100, 10
AUDIO = {".aiff", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav"}


def ffmpeg(*words: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, words)], check=True)


def files_of(target: Path) -> list[Path]:
    return sorted(target.iterdir()) if target.is_dir() else [target]


class Inputs:
    def __init__(self, build: Path, music: Path | None, manifest: Path | None) -> None:
        self.build = build
        self.music = music
        self.manifest = manifest
        self.place = build / "speed" / ("inputs" + "-".join(music.parts[1:] if music else ()))
        self.place.mkdir(parents=True, exist_ok=True)

    def get(self, size: str) -> Path:
        if size == "labelled" and self.manifest:
            return self.manifest
        path = self.place / NAMES.get(size, f"{size}.mp3")
        if not path.exists():
            # Made under another name, so that an interrupted run leaves nothing half done.
            unfinished = path.with_stem("unfinished")
            getattr(self, f"_make_{size}")(unfinished)
            unfinished.rename(path)
        return path

    def _sources(self) -> list[Path]:
        folder = self.music or self.place / "demo"
        if not self.music:
            folder.mkdir(exist_ok=True)
            subprocess.run([self.build / "demo_songs"], cwd=folder, check=True)
        found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in AUDIO)
        if not found:
            raise SystemExit(f"{folder} holds no recordings")
        return found

    def _make_song(self, path: Path) -> None:
        """The second half-minute of several recordings, each looped if it is short."""
        sources = self._sources()
        length_s = SONG_S // EXCERPT_COUNT
        words: list[object] = []
        parts, names = "", ""
        for i in range(EXCERPT_COUNT):
            words += ["-stream_loop", -1, "-i", sources[i * len(sources) // EXCERPT_COUNT]]
            parts += f"[{i}:a]aformat=r=44100:cl=stereo,asetpts=N/SR/TB,"
            parts += f"atrim={length_s}:{2 * length_s},asetpts=N/SR/TB[p{i}];"
            names += f"[p{i}]"
        graph = f"{parts}{names}concat={EXCERPT_COUNT}:v=0:a=1"
        # With no bit reservoir, the MP3 can be cut and joined without encoding it again.
        ffmpeg(*words, "-filter_complex", graph, "-b:a", "160k", "-reservoir", 0, path)

    def _make_wav(self, path: Path) -> None:
        """The song at 16 kHz in mono, which costs nothing to decode."""
        ffmpeg("-i", self.get("song"), "-ar", 16000, "-ac", 1, path)

    def _make_clip(self, path: Path) -> None:
        ffmpeg("-i", self.get("song"), "-ss", 10, "-t", CLIP_S, "-c", "copy", path)

    def _make_long(self, path: Path) -> None:
        ffmpeg("-stream_loop", -1, "-i", self.get("song"), "-t", LONG_S, "-c", "copy", path)

    def _cut(self, count: int, folder: Path, suffix: str, *codec: object) -> list[Path]:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        source = ["-stream_loop", -1, "-i", self.get("song"), "-t", (count - 0.01) * FILE_S]
        ffmpeg(*source, *codec, "-f", "segment", "-segment_time", FILE_S, folder / f"%04d{suffix}")
        return files_of(folder)

    def _make_folder(self, path: Path) -> None:
        self._cut(FILE_COUNT, path, ".mp3", "-c", "copy")

    def _make_labelled(self, path: Path) -> None:
        """16 kHz WAV, as research sets come. The labels are arbitrary."""
        clips = self._cut(LABELLED_COUNT, self.place / "labelled", ".wav", "-ar", 16000, "-ac", 1)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["path", "singer", "song", "role"])
            for i, clip in enumerate(clips):
                role = "enroll" if i < len(clips) // 2 else "test"
                writer.writerow([clip, f"singer {i % SINGER_COUNT}", i, role])

    def make_database(self, path: Path) -> None:
        """The song's first minute is a singer and a tune, and its WAV an indexed track."""
        path.unlink(missing_ok=True)
        song = [self.get("song"), "--end=60"]
        for words in (
            ["enroll", "--singer=known", *song],
            ["tunes", "add", *song],
            ["index", self.get("wav")],
        ):
            command = [self.build / "whosings", *words, f"--db={path}", "--quiet"]
            subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
