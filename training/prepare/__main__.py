"""Prepare the corpus that every recipe learns from, in worker processes.

Each group of sounds is a file under WORK/corpus. Those that are there already are left alone.
"""

import argparse
import pickle
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from ..corpus import Clip, save
from . import arrangements, recordings, synthesis, transpose, wording

SINGING_SETS = ("mir1k", "stems", "ssvd", "nus", "medley")
VOICE_SETS = (*SINGING_SETS, "ravdess", "speech")
GAMES = ["games/wesnoth", "games/fretsonfire", "games/xmoto", "games/warzone2100"]
GAMES += ["games/singularity", "planetblupi/music", "hyperrogue/music"]
SOUNDFONTS = ["sf2/FluidR3_GM.sf2", "sf3/MuseScore_General.sf3", "sf2/TimGM6mb.sf2"]
SOUNDFONTS += ["sf2/sf_GMbank.sf2"]
UNHEARD_INSTRUMENTS = ("bassoon", "clarinet")
UNHEARD_ACTS_EVERY = 3  # of those whose sung passages are labelled

Task = Callable[..., list[Clip]]


def unheard_acts(data: Path) -> set[str]:
    """The acts that the voice network never learns from, so that they can measure it."""
    acts = {row["singer"] for row in recordings.rows(data / "artists") if row["voice"]}
    return set(sorted(acts)[1::UNHEARD_ACTS_EVERY])


def seeded(task: Task, seed: list[int]) -> list[Clip]:
    return task(np.random.default_rng(seed))


class Store:
    def __init__(self, work: Path, workers: Executor, most: int | None) -> None:
        self.folder, self.workers, self.most = work / "corpus", workers, most

    def group(self, name: str, tasks: Iterable[Task], is_random: bool = False) -> list[Clip]:
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            chosen = list(tasks)
            chosen = chosen[:: -(-len(chosen) // (self.most or len(chosen)))]
            if is_random:
                seed = zlib.crc32(name.encode())
                chosen = [partial(seeded, task, [seed, i]) for i, task in enumerate(chosen)]
            results = [self.workers.submit(task) for task in chosen]
            save([clip for result in results for clip in result.result()], path)
            print(name, flush=True)
        clips: list[Clip] = pickle.loads(path.read_bytes())
        return clips


def prepare_voices(store: Store, data: Path) -> None:
    voices = {
        name: store.group(
            f"voices/{name}",
            (partial(recordings.voice, data / name, row) for row in recordings.rows(data / name)),
        )
        for name in VOICE_SETS
    }
    singing = [clip for name in SINGING_SETS for clip in voices[name]]
    trained = [clip for clip in voices["speech"] if "vocalset" in clip.song]
    derived: dict[str, tuple[Task, list[Clip]]] = {
        "harmonised": (transpose.harmonised, singing[::2]),
        "other_key": (transpose.other_key, singing[1::2]),
        "soprano": (transpose.soprano, singing + 4 * trained),
        "tuned": (transpose.tuned, singing[::3]),
        "bass": (transpose.bass, singing[::2] + voices["speech"][::10]),
        "steady": (transpose.steady, voices["speech"][::3]),
        "chanted": (transpose.chanted, voices["speech"]),
        "wavering": (transpose.wavering, 6 * voices["ssvd"]),
        "worded": (wording.worded, voices["speech"][2::5]),
    }
    for name, (change, clips) in derived.items():
        store.group(f"made/{name}", (partial(change, clip) for clip in clips), is_random=True)
    store.group("made/synthetic", [partial(synthesis.sing, 46, 72)] * 300, is_random=True)
    extremes = [partial(synthesis.sing, 33, 46), partial(synthesis.sing, 72, 86)]
    store.group("made/extreme", extremes * 50, is_random=True)


def prepare_bands(store: Store, data: Path, share: Path) -> None:
    def recorded(name: str, column: str, keep: Callable[[recordings.Row], bool]) -> None:
        paths = [data / name / row[column] for row in recordings.rows(data / name) if keep(row)]
        store.group(f"bands/{name}", (partial(recordings.band, path) for path in paths))

    unheard = unheard_acts(data)
    recorded("bands", "path", lambda row: row["credit"] not in unheard)
    recorded("mir1k", "accompaniment", lambda _: True)
    recorded("instruments", "path", lambda row: row["instrument"] not in UNHEARD_INSTRUMENTS)
    music = [
        path
        for game in GAMES
        for path in sorted((share / game).rglob("*"))
        if path.suffix in (".ogg", ".opus")
    ]
    store.group("bands/games", (partial(recordings.game_music, p) for p in music), is_random=True)
    fonts = [share / "sounds" / font for font in SOUNDFONTS]
    for name, count in (("backing", 80), ("lead", 160)):
        render = partial(arrangements.render, data / "tunes" / "pop909.tar.xz")
        tasks = (partial(render, font, name == "lead", store.most or count) for font in fonts)
        store.group(f"bands/{name}", tasks, is_random=True)


def prepare_songs(store: Store, data: Path) -> None:
    rows, unheard = recordings.rows(data / "artists"), unheard_acts(data)
    for name in ("heard", "unheard"):
        chosen = [row for row in rows if (row["singer"] in unheard) == (name == "unheard")]
        store.group(
            f"songs/{name}", (partial(recordings.song, data / "artists", r) for r in chosen)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds */train.csv")
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="Debian's data")
    parser.add_argument("--workers", type=int, help="processes; one for each core by default")
    parser.add_argument("--most", type=int, help="sounds in each group, for a quick trial")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as workers:
        store = Store(options.work, workers, options.most)
        prepare_songs(store, options.data)
        prepare_bands(store, options.data, options.share)
        prepare_voices(store, options.data)


if __name__ == "__main__":
    main()
