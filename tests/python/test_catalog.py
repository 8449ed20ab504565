"""The typed calls on the database give what the commands print."""

import dataclasses

import pytest
import whosings
from whosings import Database, Labels

BASS = [f"singers/Bass/song-{number}.wav" for number in (1, 2, 3)]


def assert_same(results, records):
    assert len(results) == len(records) > 0
    for result, record in zip(results, records, strict=True):
        fields = dataclasses.asdict(result)
        times = [(one["start_s"], one["end_s"]) for one in record.pop("segments", [])]
        assert [(one["start_s"], one["end_s"]) for one in fields.pop("segments", [])] == times
        assert fields == {name: record.get(name) for name in fields}


def test_recordings_are_listed_moved_and_removed():
    db = Database()
    db.enroll(BASS, singer="Bass")
    assert_same(db.singers(), db.run("singers list"))
    first, second, _ = recordings = db.recordings("bass")
    assert_same(recordings, db.run("singers show", "Bass")[0]["recordings"])
    db.move("Bass", "Nobody", [])
    db.move("Bass", "Low", [first.id], BASS[2])
    db.remove_recordings("Low", BASS[2])
    assert (db.recordings("Bass"), db.recordings("Low")) == ([second], [first])
    with pytest.warns(whosings.WhosingsWarning, match='"Bass" (has it too|sound like)'):
        assert db.enroll(BASS[1], singer="Low")[0].kept_s == 15


def test_a_collection_is_indexed_searched_and_marked(awkward_name):
    db = Database()
    with pytest.raises(whosings.SomeFilesFailed, match="gone.wav") as failed:
        db.index(
            "new/by-Soprano.wav", "gone.wav", labelled=dict.fromkeys(BASS, Labels(awkward_name))
        )
    assert [one["status"] for one in failed.value.records] == ["indexed", "error"] + 3 * ["indexed"]
    assert_same(db.index(BASS), db.run("index", BASS))
    found = db.find(awkward_name)
    assert_same(found, db.run("find", awkward_name))
    assert_same(db.find(like=BASS[0], end=9, top=4), db.run("find", like=BASS[0], end=9, top=4))
    assert db.find(awkward_name, m3u="found.m3u") == found and len(found) >= 3
    db.mark(awkward_name, "no", found[0].id)
    assert [(one.id, one.mark) for one in db.find(mistagged=True)] == [(found[0].id, "no")]
    assert_same(db.tracks(BASS), db.run("tracks list", BASS))
    with pytest.raises(whosings.UsageError):
        db.find()
