"""What the pytest suites share.

$WHOSINGS_BUILD names the build folder, by default build/. $WHOSINGS_SERVER_BUILD names another for
the server alone, such as one with a sanitizer.
"""

import contextlib
import http.client
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

BUILD = Path(os.environ.get("WHOSINGS_BUILD", Path(__file__).parents[1] / "build")).absolute()
SERVER_BUILD = Path(os.environ.get("WHOSINGS_SERVER_BUILD", BUILD)).absolute()


class Program:
    path = BUILD / "whosings"

    def run(self, *words, **keywords):
        return subprocess.run([self.path, *map(str, words)], capture_output=True, **keywords)

    def output(self, *words, **keywords):
        done = self.run(*words, **keywords)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *words):
        return [json.loads(line) for line in self.output("--json", *words).splitlines()]


class Server:
    def __init__(self, url, process_id):
        self.process_id = process_id
        self.url = url
        self.port = urlsplit(url).port

    def connect(self):
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300))

    def request(self, path, body=None, headers=None, method="POST"):
        with self.connect() as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
        return response


@pytest.fixture(scope="session")
def program():
    return Program()


@pytest.fixture(scope="session")
def awkward_name():
    return '=1+1 </script><img src=x onerror="window.ran=1"> \'é&\x1b[31m\r\nX-Injected: 1'


@pytest.fixture(scope="session")
def songs(tmp_path_factory, program):
    """The demo's songs, by-Alto.mid, and songs.db, which knows one song by Alto and one by Bass."""
    folder = tmp_path_factory.mktemp("songs")
    subprocess.run([BUILD / "demo_songs"], cwd=folder, check=True)
    for singer in ("Alto", "Bass"):
        song = folder / "singers" / singer / "song-1.wav"
        program.output("enroll", "--db", folder / "songs.db", "--singer", singer, song)
    program.output("notes", folder / "new/by-Alto.wav", "-o", folder)
    return folder


@pytest.fixture(autouse=True)
def database(tmp_path, songs, monkeypatch):
    """Each test has a folder of its own, with the songs and a copy of the database."""
    path = Path(shutil.copy(songs / "songs.db", tmp_path))
    for name in ("singers", "new", "by-Alto.mid"):
        (tmp_path / name).symlink_to(songs / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHOSINGS_DB", str(path))
    monkeypatch.delenv("WHOSINGS_TOKEN", raising=False)
    return path


@pytest.fixture
def serve():
    running = []

    def start(*options):
        command = [SERVER_BUILD / "whosings", "serve", "--port", "0", "--json", "--quiet", *options]
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        return Server(json.loads(running[-1].stdout.readline())["url"], running[-1].pid)

    yield start
    for process in running:
        process.terminate()
        _, complaints = process.communicate(timeout=120)
        assert (process.returncode, complaints) == (0, b"")  # also a sanitizer's verdict
