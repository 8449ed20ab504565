import os
import signal
import sqlite3
from pathlib import Path

import pytest
import whosings
import whosings.dask
from distributed import Client
from whosings import Database


def tracks(path):
    query = "SELECT * FROM tracks LEFT JOIN track_voices ON track_id = id ORDER BY id"
    return sqlite3.connect(path).execute(query).fetchall()


def sabotage(client, mark):
    """The first worker to index a shard is killed before it can hand the shard over."""

    def on_worker():
        run = Database.run

        def run_and_die(*arguments, **options):
            records = run(*arguments, **options)
            try:
                os.mkdir(mark)
            except FileExistsError:
                return records
            os.kill(os.getpid(), signal.SIGKILL)

        Database.run = run_and_die

    client.run(on_worker)


@pytest.fixture
def client(tmp_path):
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path,
    }
    with Client(n_workers=2, threads_per_worker=1, processes=True, **settings) as client:
        yield client


def test_a_cluster_that_loses_a_worker_gives_one_machines_index(client, tmp_path):
    Path("bad.wav").write_text("not sound")
    paths = [tmp_path / "new", tmp_path / "bad.wav", tmp_path / "singers/Bass/song-2.wav"]
    with pytest.raises(whosings.SomeFilesFailed) as alone:
        Database("alone.db").index(*paths)

    sabotage(client, tmp_path / "killed")
    with pytest.raises(whosings.SomeFilesFailed) as together:
        whosings.dask.index(client, Database("together.db"), *paths, shard_size=2)

    assert (tmp_path / "killed").exists()
    assert together.value.records == alone.value.records
    assert together.value.failures == alone.value.failures
    assert len(tracks("alone.db")) == 5 and tracks("together.db") == tracks("alone.db")
    found = Database("together.db").find(like="new/by-Bass.wav", top=5)
    assert found == Database("alone.db").find(like="new/by-Bass.wav", top=5)
    assert found[0].file.endswith("by-Bass.wav") and found[0].segments[0].end_s > 0

    [indexed] = whosings.dask.index(client, Database("together.db"), "singers/Alto/song-1.wav")
    assert indexed.status == "indexed"
