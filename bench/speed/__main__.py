"""Times each command through each interface, beside its peers. docs/speed.md has the method."""

import argparse
import contextlib
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .inputs import SIZES, Inputs, files_of
from .rows import ROWS, Row, Words
from .runners import Cost, Program, Runner, Server, Worker

INTERFACES = ["program", "C", "Python", "HTTP"]
LARGE_SIZES = {"long", "folder"}  # which are run once
PROGRAM_PEERS = {"ffmpeg", "ffprobe"}
# Or glibc returns each large array to the system, and PyTorch spends half its time on page faults.
KEEP_MEMORY = ["MALLOC_MMAP_MAX_=0", f"MALLOC_TRIM_THRESHOLD_={1 << 40}"]
LINE = "{:12} {:8} {:>7} {:24} {:>8} {:>7} {:>8} {:>7} {:>7}  {}"


@dataclass
class Timing:
    costs: list[Cost]
    load_s: float | None

    @property
    def cpu_s(self) -> float:
        return median(cost.cpu_s for cost in self.costs)

    @property
    def wall_s(self) -> float:
        return median(cost.wall_s for cost in self.costs)

    def over(self, other: "Timing", threads: int) -> float:
        """CPU time is steadier, but only the clock shows what threads gain."""
        return self.cpu_s / other.cpu_s if threads == 1 else self.wall_s / other.wall_s

    def cells(self) -> list[str]:
        times = [cost.cpu_s for cost in self.costs]
        spread = f"{(max(times) - min(times)) / self.cpu_s:.0%}" if len(times) > 1 else "-"
        load = "-" if self.load_s is None else f"{self.load_s:.2f}"
        peak = f"{max(cost.peak_mb for cost in self.costs):.0f}"
        return [f"{self.cpu_s:.3f}", spread, f"{self.wall_s:.3f}", load, peak]


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.build: Path = options.build
        self.inputs = Inputs(self.build, options.music, options.manifest)
        self.work = self.build / "speed" / "work"
        self.out = self.work / "out"
        self.peer_timings: dict[tuple[str, str, int], Timing] = {}
        shutil.rmtree(self.work, ignore_errors=True)
        package = shutil.copytree("python/whosings", self.work / "whosings")
        shutil.copy(self.build / "libwhosings.so", package)
        shutil.copytree(self.build / "models", self.work / "whosings" / "models")
        os.environ.update(
            PYTHONPATH=str(self.work),
            WHOSINGS_ISA=options.isa,
            WHOSINGS_DB=str(self.work / "used.db"),
        )
        self.inputs.make_database(self.work / "fresh.db")

    def clean(self) -> None:
        shutil.copy(self.work / "fresh.db", self.work / "used.db")
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.unlink(missing_ok=True)

    def time(self, runner: Runner, calls: list[Words], size: str) -> Timing:
        costs = []
        with contextlib.closing(runner):
            for _ in range(1 if size in LARGE_SIZES else self.options.runs):
                costs.append(runner.measure(calls))
                self.clean()
        return Timing(costs, runner.load_s)

    def time_ours(self, interface: str, row: Row, size: str, threads: int) -> Timing:
        shared = ["--json", "--quiet", f"--jobs={threads}"]
        calls = [[*words, *shared] for words in row.calls(self.inputs.get(size), self.out)]
        self.clean()
        runner: Runner = Program(self.build / "whosings")
        if interface == "C":
            runner = Worker(self.build / "bench_run_jobs")
        elif interface == "Python":
            runner = Worker(sys.executable, "-m", "bench.speed.worker", "whosings")
        elif interface == "HTTP":
            runner = Server(self.build / "whosings", shared)
        return self.time(runner, calls, size)

    def decoding_words(self, target: Path, threads: int) -> Words:
        """One process for a whole folder, so that its start-up counts once."""
        playlist = self.work / "playlist.txt"
        quoted = (str(path).replace("'", r"'\''") for path in files_of(target))
        playlist.write_text("".join(f"file '{path}'\n" for path in quoted), encoding="utf-8")
        before = f"-v fatal -threads {threads} -filter_threads {threads} -f concat -safe 0 -i"
        return [*before.split(), str(playlist), *"-ar 16000 -ac 1 -f null -".split()]

    def time_peer(self, peer: str, size: str, threads: int) -> Timing:
        target = self.inputs.get(size)
        if peer == "ffprobe":
            return self.time(Program(peer), [["-v", "error", str(target)]], size)
        if peer == "ffmpeg":
            return self.time(Program(peer), [self.decoding_words(target, threads)], size)
        for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
            os.environ[f"{library}_NUM_THREADS"] = str(threads)
        settings = (peer, threads, self.inputs.get("clip"), self.out)
        worker = Worker("env", *KEEP_MEMORY, sys.executable, "-m", "bench.speed.worker", *settings)
        return self.time(worker, [[str(target)]], size)

    def peers_of(self, row: Row, size: str) -> list[str]:
        return [
            peer
            for peer in row.peers
            if peer not in self.options.without
            and (peer != "ffprobe" or size == "clip")
            and (
                size in self.options.peer_sizes
                or (peer in PROGRAM_PEERS and self.options.peer_sizes)
            )
        ]

    def compare(self, name: str, size: str) -> None:
        row = ROWS[name]
        interfaces = [i for i in self.options.interfaces if i != "HTTP" or row.is_served]
        alone: dict[str, Timing] = {}
        for threads in self.options.threads:
            ours = {}
            for interface in interfaces:
                timing = ours[interface] = self.time_ours(interface, row, size, threads)
                first = alone.setdefault(interface, timing)
                gain = (
                    "" if first is timing else f"{first.wall_s / timing.wall_s:.2f}x by the clock"
                )
                print(
                    LINE.format(name, size, threads, interface, *timing.cells(), gain), flush=True
                )
            for peer in self.peers_of(row, size):
                if (peer, size, threads) not in self.peer_timings:
                    self.peer_timings[peer, size, threads] = self.time_peer(peer, size, threads)
                theirs = self.peer_timings[peer, size, threads]
                ratios = ", ".join(f"{theirs.over(t, threads):.2f}x {i}" for i, t in ours.items())
                print(LINE.format(name, size, threads, peer, *theirs.cells(), ratios), flush=True)


def parse() -> argparse.Namespace:
    def whole(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser("python -m bench.speed", description=__doc__)
    add = parser.add_argument
    add("--build", type=whole, default="build")
    add("--music", type=whole, help="a folder of songs; by default, the demo's synthetic ones")
    add("--manifest", type=whole, help="for the papers' methods: path, singer, song and role")
    add("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    add(
        "--peer-sizes",
        nargs="*",
        choices=SIZES,
        default=[size for size in SIZES if size not in LARGE_SIZES],
        help="where the Python peers run: by default, not on long and folder. Empty for no peers",
    )
    add("--without", nargs="+", default=[], metavar="PEER", help="peers to leave out")
    add("--threads", nargs="+", type=int, default=[1], help="later ones are set beside the first")
    add("--runs", type=int, default=3)
    levels = ["plain", "neon", "dotprod", "sse4", "avx2", "avx2vnni", "avx512", "avx512vnni"]
    add("--isa", choices=levels, default="avx2", help="our cap")
    return parser.parse_args()


def main() -> None:
    options = parse()
    bench = Bench(options)
    headings = "row,size,threads,who,CPU s,spread,clock s,load s,peak MB,their time / ours"
    print(LINE.format(*headings.split(",")))
    for size in options.sizes:
        for name in options.rows:
            if size in ROWS[name].sizes:
                bench.compare(name, size)


if __name__ == "__main__":
    main()
