import dataclasses
import os
import pickle
import re
import signal
import threading
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import whosings
from whosings import Database, Samples

SONG = "new/by-Alto.wav"


def read_pcm(path=SONG):
    with wave.open(path) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2"), file.getframerate()


def test_every_kind_of_input_gives_the_programs_answer(program):
    [expected] = program.json("identify", SONG)
    pcm, rate = read_pcm()
    stereo = np.stack([pcm, pcm]) / 32768
    for audio in [
        Path(SONG),
        Path(SONG).read_bytes(),
        Samples(pcm, rate),
        Samples(stereo, rate),
        Samples(stereo.T, rate),
    ]:
        assert dataclasses.asdict(Database().identify(audio)) | {"file": SONG} == expected


def test_singers(awkward_name):
    db = Database("other.db")
    [enrolled] = db.enroll(SONG, singer="Ada", quiet=True)
    assert (enrolled.status, enrolled.singer) == ("enrolled", "Ada")
    db.rename("ada", awkward_name)
    assert [row.singer for row in db.singers()] == [awkward_name]
    assert db.verify(SONG, awkward_name).status == "match"
    assert {segment.singer for segment in db.timeline(SONG, threshold=0)} == {awkward_name}
    db.remove(awkward_name)
    assert db.singers() == []


def test_analysis(program):
    assert (
        whosings.melody(SONG, end=4).hz.tolist()
        == program.json("melody", SONG, "--end", 4)[0]["hz"]
    )
    printed = program.json("notes", SONG)[0]["notes"]
    assert whosings.notes(SONG) == [whosings.Note(**note) for note in printed]
    judged = whosings.intonation(SONG, Path("by-Alto.mid").read_bytes())
    assert (judged.status, judged.key_shift_semitones, judged.notes[0].bar) == ("ok", 0, 1)
    program.output("features", SONG, "-o", ".")
    assert whosings.embedding(SONG) == pytest.approx(np.load("by-Alto.embedding.npy")[0], abs=1e-6)
    assert whosings.mfcc(SONG, end=4).shape[1] == 12
    assert whosings.group(SONG, SONG, end=6) == [1, 1]
    Database().add_tunes("by-Alto.mid")
    found = Database().hum(SONG)
    assert [match.tune for match in found] == [found.tune] == ["by-Alto"]
    assert found[0].probability == program.json("hum", SONG)[0]["candidates"][0]["probability"]
    assert Database().hum("new/by-Bass.wav").tune is None


def test_a_take_is_summed_up_as_the_program_does():
    rows = [f"{n.onset_s},{n.offset_s},{round(n.midi)},la" for n in whosings.notes(SONG)]
    Path("score.csv").write_text("\n".join(["onset_s,offset_s,midi,lyric", *rows]))
    judged = whosings.intonation(SONG, "score.csv", a4=446)
    assert judged == whosings.intonation(SONG, "score.csv", a4=446, output="figures")
    assert (judged.reference, judged.notes[0].lyric) == ("given", "la")
    assert judged.range.semitones > 0 and judged.vibrato.note_count > 0
    assert judged.worst_bars[0].lyrics.startswith("la")
    assert whosings.notes(SONG, "score.csv") == whosings.notes(SONG, "score.csv", output="to.mid")


def test_stems_add_up_and_the_voice_is_the_louder():
    pcm, rate = read_pcm()
    stereo = np.stack([pcm, pcm // 2], axis=1)[: 4 * rate]
    stems = whosings.separate(Samples(stereo, rate))
    assert stems.sample_rate == rate
    np.testing.assert_allclose(stems.voice + stems.accompaniment, stereo / 32768, atol=1e-6)
    assert stems.voice.std() > stems.accompaniment.std()


def test_stems_are_saved_and_replace_nothing_unasked():
    stems = whosings.separate(SONG, end=3)
    stems.save("out/voice.wav", "out/band.flac")
    again = whosings.separate("out/voice.wav")
    np.testing.assert_allclose(again.voice + again.accompaniment, stems.voice, atol=1e-6)
    assert Path("out/band.flac").read_bytes().startswith(b"fLaC")
    with pytest.raises(whosings.OutputError, match="voice.wav"):
        stems.save("out/voice.wav")
    stems.save("out/voice.wav", force=True)


def test_several_results_come_from_one_pass():
    """A pipe can be read only once."""
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as thread:
        thread.submit(Path("pipe").write_bytes, Path(SONG).read_bytes())
        found = Database().analyse("pipe", "identity", "notes", "stems")
    assert found.identity.candidates[0].singer == Database().identify(SONG).candidates[0].singer
    assert [note.note for note in found.notes] == [note.note for note in whosings.notes(SONG)]
    assert len(found.stems.voice) == len(read_pcm()[0]) and found.melody is None


def test_lists_stand_for_several_recordings():
    songs = [SONG, Path("new/by-Bass.wav")]
    assert Database(jobs=-1).identify_all(songs, end=4) == Database().identify_all(*songs, end=4)
    assert whosings.notes(SONG, output="to.mid") == whosings.notes(SONG)
    assert Path("to.mid").read_bytes().startswith(b"MThd")


def test_exceptions_name_the_cause():
    db = Database()
    for kind, words, call in [
        (whosings.InputError, "gone.wav does not exist", lambda: db.identify("gone.wav")),
        (whosings.DatabaseError, "nobody is enrolled", lambda: Database("no.db").identify(SONG)),
        (TypeError, "tops", lambda: db.identify(SONG, tops=3)),
        (whosings.UsageError, "no option --tops", lambda: db.run("identify", SONG, tops=3)),
        (whosings.UsageError, "left, right", lambda: db.identify(SONG, channel=0)),
        (whosings.UsageError, "is a folder", lambda: db.identify("new")),
        (whosings.UsageError, "zero byte", lambda: db.remove("Alto\0x")),
        (whosings.UsageError, "sample_rate", lambda: db.identify(np.zeros(9))),
        (whosings.UsageError, "int64", lambda: db.identify(Samples([1, 2], 16000))),
        (whosings.InputError, "no samples", lambda: db.identify(Samples(np.zeros(0), 16000))),
        (whosings.InputError, "is empty", lambda: db.identify(b"")),
        (
            whosings.InputError,
            "no voice",
            lambda: whosings.embedding(Samples(np.zeros(9999), 8000)),
        ),
        (whosings.SomeFilesFailed, "an input", lambda: db.report(SONG, SONG, force=True)),
    ]:
        with pytest.raises(kind, match=words):
            call()


def test_one_bad_file_loses_no_other_answer():
    Path("cut.wav").write_bytes(Path(SONG).read_bytes()[:200_000])
    with pytest.warns(whosings.WhosingsWarning, match="cut short"):
        with pytest.raises(whosings.SomeFilesFailed) as caught:
            Database().identify_all("gone.wav", "cut.wav")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.failures == ["gone.wav does not exist"]
    assert len(error.records[1]["candidates"]) == 2


def test_python_runs_while_a_job_does():
    """The job cannot end until this thread has fed its pipe."""
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(whosings.melody, "pipe")
        Path("pipe").write_bytes(Path(SONG).read_bytes())
        assert future.result().hz.any()


def test_ctrl_c_cancels_a_job():
    os.mkfifo("pipe")
    main = threading.get_ident()

    def interrupt():
        pipe = open("pipe", "wb")
        signal.pthread_kill(main, signal.SIGINT)
        return pipe

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(1) as thread, pytest.raises(KeyboardInterrupt):
        future = thread.submit(interrupt)
        whosings.melody("pipe")
    future.result().close()
    signal.signal(signal.SIGINT, before)


def test_the_stream_gives_what_the_live_commands_print(program):
    pcm, rate = read_pcm()
    stream = whosings.Stream(rate, database=Database())
    heard = [stream.feed(block) for block in np.array_split(pcm, 100)] + [stream.finish()]
    frames = program.json("melody", "--live", SONG)
    hz = np.concatenate([part.melody.hz for part in heard])
    assert hz == pytest.approx([frame["hz"] for frame in frames], abs=0.01)
    segments = [(round(s.start_s, 2), s.singer) for part in heard for s in part.segments]
    assert segments == [
        (s["start_s"], s["singer"]) for s in program.json("timeline", "--live", SONG)
    ]
    with pytest.raises(whosings.UsageError, match="has ended"):
        stream.feed(pcm)
    with pytest.raises(whosings.UsageError, match=r"\(frames, 2\)"):
        whosings.Stream(rate, 2).feed(pcm)


def test_the_transformer():
    from sklearn.base import clone
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from whosings.sklearn import VoiceEmbedder

    paths = ["new/by-Bass.wav", "new/by-Soprano.wav"]
    model = clone(make_pipeline(VoiceEmbedder(), KNeighborsClassifier(1))).fit(paths, ["B", "S"])
    column = np.array([["singers/Soprano/song-1.wav"], ["singers/Bass/song-1.wav"]])
    assert pickle.loads(pickle.dumps(model)).predict(column).tolist() == ["S", "B"]

    assert model.set_params(voiceembedder__jobs=-1).predict(column.tolist()).tolist() == ["S", "B"]

    pcm, rate = read_pcm()
    embedder = VoiceEmbedder(sample_rate=rate, no_voice="nan")
    rows = embedder.transform(np.stack([pcm, 0 * pcm]))
    assert np.array_equal(rows[0], whosings.embedding(SONG)) and np.isnan(rows[1]).all()
    assert len(embedder.get_feature_names_out()) == rows.shape[1]
    with pytest.raises(whosings.InputError, match="row 0"):
        VoiceEmbedder(sample_rate=rate).transform([0 * pcm])


def test_the_manuals_examples_run():
    """All but the last, which needs a cluster; tests/python/test_dask.py makes the same call."""
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    *examples, on_cluster = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 3 and "Client" in on_cluster
    names = {}
    for example in examples:
        exec(example, names)
