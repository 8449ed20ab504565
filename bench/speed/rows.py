"""What is timed, and beside what."""

import csv
from dataclasses import dataclass
from pathlib import Path

Words = list[str]
USUAL_SIZES = ("clip", "song", "long", "folder")


@dataclass
class Row:
    command: str
    options: str = ""  # where {out} is a path that does not exist yet
    peers: tuple[str, ...] = ()
    sizes: tuple[str, ...] = USUAL_SIZES
    is_served: bool = True
    prefix: str = ""  # of the input's word, where it is an option's value

    def calls(self, target: Path, out: Path) -> list[Words]:
        options = [word.format(out=out) for word in self.options.split()]
        return [[self.command, f"{self.prefix}{target}", *options]]


class StoredRow(Row):
    """Enrols a manifest's rows in an empty database, and then identifies the others."""

    def calls(self, target: Path, out: Path) -> list[Words]:
        with target.open(encoding="utf-8", newline="") as file:
            table = list(csv.DictReader(file))
        calls = []
        for command, role in (("enroll", "enroll"), ("identify", "test")):
            manifest = out.with_name(f"{role}.csv")
            lines = [(target.parent / r["path"], r["singer"]) for r in table if r["role"] == role]
            with manifest.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("path", "singer"), *lines])
            calls.append([command, f"--manifest={manifest}", f"--db={out}", *self.options.split()])
        return calls


def paper_row(method: str, kind: type[Row] = Row) -> Row:
    options = f"--method={method} --separation=none"
    return kind("evaluate singers", options, (f"scikit-learn {method}",), ("labelled",), False)


NAMING_PEERS = ("Open-Unmix, Resemblyzer", "Resemblyzer", "ffmpeg")
ROWS = {
    "identify": Row("identify", peers=(*NAMING_PEERS, "ffprobe")),
    "index": Row("index", peers=NAMING_PEERS, is_served=False),
    "melody": Row("melody", peers=("SwiftF0", "Melodia"), sizes=(*USUAL_SIZES, "wav")),
    "separate": Row("separate", "--output={out}", ("Open-Unmix", "Spleeter"), is_served=False),
    "notes": Row("notes", peers=("Basic Pitch",)),
    "enroll": Row("enroll", "--singer=new"),
    "verify": Row("verify", "--singer=known"),
    "timeline": Row("timeline"),
    "find": Row("find", sizes=("clip", "song", "long"), prefix="--like="),
    "group": Row("group"),
    "intonation": Row("intonation"),
    "hum": Row("hum", sizes=("clip", "song", "folder")),
    "features": Row("features", "--kind=embedding --output={out}", is_served=False),
    "report": Row("report", "--output={out}", sizes=("clip", "song")),
    **{method: paper_row(method) for method in ("ldf", "qdf", "svm", "gmm-a", "gmm-kl-a")},
    "gmm-a-stored": paper_row("gmm-a", StoredRow),
}
