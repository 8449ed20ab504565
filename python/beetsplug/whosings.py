"""A beets plugin that tells who sings on each track. docs/beets.md is its manual."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from optparse import Values

import confuse
import mediafile
import whosings
from beets import ui
from beets.dbcore import types
from beets.exceptions import UserError
from beets.library import Album, Item, Library
from beets.plugins import BeetsPlugin

TAG = "SINGERS"


def _real_path(item: Item) -> str:
    """As the index keeps it."""
    return os.path.realpath(os.fsdecode(item.path))


def _labels(item: Item) -> whosings.Labels:
    """The library's word counts, also where it has not been written to the file."""
    artists = item.get("artists") or []
    return whosings.Labels("; ".join(artists) if len(artists) > 1 else item.artist, item.title)


class WhosingsPlugin(BeetsPlugin):
    item_types = {"singers": types.STRING}

    def __init__(self) -> None:
        super().__init__()
        self.config.add({"auto": False, "write": False, "db": None, "models": None, "jobs": None})
        field = mediafile.MediaField(
            mediafile.MP3DescStorageStyle(TAG),
            mediafile.MP4StorageStyle(f"----:com.apple.iTunes:{TAG}"),
            mediafile.StorageStyle(TAG),
            mediafile.ASFStorageStyle(TAG),
        )
        self.add_media_field("singers", field)
        self._imported: list[Item] = []
        if self.config["auto"].get(bool):
            self.register_listener("album_imported", self._note_album)
            self.register_listener("item_imported", self._note_item)
            self.register_listener("import", self._finish_import)

    def commands(self) -> list[ui.Subcommand]:
        command = ui.Subcommand("whosings", help="tell who sings, into the field singers")
        add = command.parser.add_option
        add("-m", "--mistagged", action="store_true", help="list suspect artist tags instead")
        add("-w", "--write", action="store_true", help="also write the singers to the files' tags")
        add("-W", "--nowrite", action="store_false", dest="write", help="write no tags")
        add("-t", "--threshold", type="float", help="the probability that an answer needs")
        command.parser.add_format_option(target="item")
        command.func = self._run
        return [command]

    def _note_album(self, album: Album, **_: object) -> None:
        self._imported += album.items()

    def _note_item(self, item: Item, **_: object) -> None:
        self._imported.append(item)

    def _finish_import(self, lib: Library, **_: object) -> None:
        items = [lib.get_item(item.id) for item in self._imported if item.id]
        self._imported = []
        with self._database() as database:
            indexed = self._index(database, filter(None, items))
            self._store_singers(database, indexed, None, None)

    def _run(self, lib: Library, options: Values, query: list[str]) -> None:
        with self._database() as database:
            indexed = self._index(database, lib.items(query))
            if options.mistagged:
                self._list_suspects(database, indexed, options.threshold)
            else:
                self._store_singers(database, indexed, options.threshold, options.write)

    @contextmanager
    def _database(self) -> Iterator[whosings.Database]:
        """Failures and warnings inside it become beets' own."""
        path, models = (
            self.config[key].get(confuse.Optional(confuse.Filename())) for key in ("db", "models")
        )
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: self._log.warning("{}", message)  # type: ignore[assignment]
            try:
                yield whosings.Database(
                    path, models, self.config["jobs"].get(confuse.Optional(int))
                )
            except whosings.Error as error:
                raise UserError(f"whosings: {error}") from error

    def _index(self, database: whosings.Database, items: Iterable[Item]) -> dict[str, list[Item]]:
        """Gives the items that could be indexed, by their path."""
        by_path = defaultdict(list)
        for item in items:
            by_path[_real_path(item)].append(item)
        if not by_path:
            return {}
        self._log.info("bringing {} files up to date in the index", len(by_path))
        try:
            database.index(labelled={path: _labels(own[0]) for path, own in by_path.items()})
        except whosings.SomeFilesFailed as failed:
            for record in failed.records:
                if record["status"] == "error":
                    self._log.error("{}", record["error"])
                    by_path.pop(record["file"], None)
        return by_path

    def _store_singers(
        self,
        database: whosings.Database,
        indexed: dict[str, list[Item]],
        threshold: float | None,
        write: bool | None,
    ) -> None:
        write = self.config["write"].get(bool) if write is None else write
        singers: dict[str, list[str]] = {path: [] for path in indexed}
        for track in database.tracks(indexed, threshold=threshold) if indexed else []:
            singers[track.file] += track.singers
        changed_count = 0
        for path, items in indexed.items():
            value = "; ".join(dict.fromkeys(singers[path]))
            for item in items:
                changed_count += value != (item.get("singers") or "")
                item["singers"] = value
                if write and value != self._written_singers(item):
                    item.try_write()
                item.store()
        self._log.info("the singers of {} of {} files have changed", changed_count, len(indexed))

    @staticmethod
    def _written_singers(item: Item) -> str | None:
        try:
            return mediafile.MediaFile(item.filepath).singers or ""  # type: ignore[attr-defined]
        except mediafile.UnreadableFileError:
            return None

    @staticmethod
    def _list_suspects(
        database: whosings.Database, indexed: dict[str, list[Item]], threshold: float | None
    ) -> None:
        for match in database.find(mistagged=True, threshold=threshold) if indexed else []:
            likelier = f", sounds like {match.singer}" if match.singer else ""
            for item in indexed.get(match.file, []):
                ui.print_(f"{format(item)} ({match.probability:.0%}{likelier})")
