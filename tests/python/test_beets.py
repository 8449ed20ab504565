"""The plugin, through beets' own command line."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from whosings import Database

SONGS = {
    "a1.flac": ("singers/Bass/song-1.wav", "Low"),
    "a2.mp3": ("singers/Bass/song-2.wav", "Low"),
    "a3.m4a": ("singers/Bass/song-3.wav", "Low"),
    "b1.flac": ("singers/Soprano/song-1.wav", "High"),
    "b2.opus": ("singers/Soprano/song-2.wav", "High"),
    "b3.flac": ("singers/Soprano/song-3.wav", "High"),
    "wrong.flac": ("new/by-Bass.wav", "High"),
}


def run_beets(*words):
    command = [sys.executable, "-m", "beets", *words]
    environment = os.environ | {"BEETSDIR": str(Path("beets").absolute())}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def beet(*words):
    done = run_beets(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def import_songs(**settings):
    Path("beets").mkdir()
    Path("in").mkdir()
    configuration = {
        "directory": str(Path("music").absolute()),
        "plugins": ["whosings"],
        "import": {"autotag": False, "singletons": True},
        "whosings": {"db": "index.db", "jobs": 1, **settings},
    }
    Path("beets/config.yaml").write_text(json.dumps(configuration))
    for name, (source, artist) in SONGS.items():
        tags = ["-metadata", f"artist={artist}", "-metadata", f"title={Path(name).stem}"]
        subprocess.run(["ffmpeg", "-v", "error", "-i", source, *tags, f"in/{name}"], check=True)
    beet("import", "in")


def file_hashes():
    files = sorted(path for path in Path("music").rglob("*") if path.is_file())
    return [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]


def titles(query):
    return sorted(beet("list", "-f", "$title", query))


def test_singers_are_stored_and_written_only_when_asked():
    import_songs()
    before = file_hashes()
    beet("whosings")
    assert titles("singers:Low") == ["a1", "a2", "a3", "wrong"]
    assert file_hashes() == before

    Database("beets/index.db").enroll("singers/Soprano/song-1.wav", singer="Sue {0}", quiet=True)
    beet("whosings", "--write", "artist:High")
    [path] = Path("music").rglob("*b2*")
    probe = ["ffprobe", "-v", "error", "-show_streams", path]
    assert "SINGERS=Sue {0}" in subprocess.check_output(probe, text=True)
    assert sum(old != new for old, new in zip(before, file_hashes(), strict=True)) == 4


def test_a_suspect_tag_is_listed_until_it_is_mended():
    import_songs(auto=True)
    assert titles("singers:High") == ["b1", "b2", "b3"]
    [line] = beet("whosings", "--mistagged", "-f", "$title")
    assert line.startswith("wrong (") and line.endswith("%, sounds like Low)")
    beet("modify", "--yes", "--nowrite", "--move", "title:wrong", "artist=Low")
    assert beet("whosings", "--mistagged") == []
    assert len(Database("beets/index.db").tracks()) == len(SONGS)


@pytest.mark.parametrize("damaged", ["music", "beets/index.db"])
def test_a_failure_is_a_sentence(damaged):
    import_songs()
    path = next(Path(damaged).rglob("*a1*"), Path(damaged))
    path.write_text("words" * 100)
    done = run_beets("whosings")
    assert str(path) in done.stderr and "Traceback" not in done.stderr
    assert titles("singers:Low") == (["a2", "a3", "wrong"] if damaged == "music" else [])
