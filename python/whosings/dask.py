"""Indexes a collection on a Dask cluster. Needs `whosings[dask]`."""

import os
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from distributed import Client

from whosings._audio import PathLike
from whosings._database import Database
from whosings._errors import SomeFilesFailed, UsageError
from whosings._jobs import Record, list_folder
from whosings._results import Indexed, build


@dataclass
class _Shard:
    database: bytes  # empty if no file could be read
    records: list[Record]
    failures: list[str]


def _index_shard(paths: list[str], models: PathLike | None) -> _Shard:
    """Changes nothing outside its own folder, so Dask can run it again when a worker dies."""
    with tempfile.TemporaryDirectory(prefix="whosings-") as folder:
        path = Path(folder, "shard.db")
        try:
            records, failures = Database(path, models, jobs=1).run("index", *paths), []
        except SomeFilesFailed as error:
            records, failures = error.records, error.failures
        return _Shard(path.read_bytes() if path.exists() else b"", records, failures)


def _merge(shard: _Shard, database: Database) -> None:
    with tempfile.TemporaryDirectory(prefix="whosings-") as folder:
        path = Path(folder, "shard.db")
        path.write_bytes(shard.database)
        database.merge(path)


def _renumber(records: list[Record], database: Database) -> None:
    """A shard's ids mean nothing once it is merged."""
    indexed = [record for record in records if "id" in record]
    tracks = database.tracks({record["file"] for record in indexed}, quiet=True) if indexed else []
    ids = {(track.file, track.track): track.id for track in tracks}
    for record in indexed:
        record["id"] = ids.get((os.path.realpath(record["file"]), record["track"]))


def index(
    client: Client, database: Database, *paths: PathLike, shard_size: int = 64
) -> list[Indexed]:
    """`database.index(*paths)`, with a task for every `shard_size` files.

    Workers need this package, and the files and any `database.models` at the same paths as here.
    Only this process opens the database. It merges each shard in order, as it arrives.
    """
    if shard_size < 1:
        raise UsageError(f"shard_size must be at least 1, not {shard_size}")
    files: list[str] = []
    for path in paths:
        absolute = Path(path).absolute()
        files += list_folder(absolute) if absolute.is_dir() else [os.fspath(absolute)]
    if not files:
        raise UsageError("there is no audio to index")
    database.singers()  # A database that cannot be read fails before the work.
    models = database.models and Path(database.models).absolute()
    shards = [files[first : first + shard_size] for first in range(0, len(files), shard_size)]
    pending = [client.submit(_index_shard, shard, models, pure=False) for shard in shards]
    records: list[Record] = []
    failures: list[str] = []
    try:
        for future in pending:
            shard = future.result()
            future.release()
            if shard.database:
                _merge(shard, database)
            records += [
                record if record["status"] == "error" else asdict(build(Indexed, record))
                for record in shard.records
            ]
            failures += shard.failures
    finally:
        client.cancel(pending)
    _renumber(records, database)
    if failures:
        raise SomeFilesFailed(failures, records)
    return [build(Indexed, record) for record in records]
