import json
import re
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest

SONG = "new/by-Alto.wav"
FORM = {"Content-Type": "multipart/form-data; boundary=cut-here"}
MIB = 1 << 20


def form(*parts):
    """Each part is (field, file name or None, bytes)."""
    body = b""
    for field, name, content in parts:
        label = f'name="{field}"' + ("" if name is None else f'; filename="{name}"')
        body += f"--cut-here\r\nContent-Disposition: form-data; {label}\r\n\r\n".encode()
        body += content + b"\r\n"
    return body + b"--cut-here--\r\n"


def upload(field, path):
    return field, path, Path(path).read_bytes()


def refusal(response):
    return response.status, json.loads(response.body)["error"]


def test_answers_are_the_programs_output(serve, program):
    server = serve()
    raw = server.request(f"/api/identify?top=1&file={SONG}", Path(SONG).read_bytes())
    assert (raw.status, raw.body) == (200, program.output("identify", SONG, "--top", 1, "--json"))

    body = form(upload("audio", SONG), upload("score", "by-Alto.mid"), ("end", None, b"9"))
    expected = program.output("intonation", SONG, "--score", "by-Alto.mid", "--end", 9, "--csv")
    assert server.request("/api/intonation?csv", body, FORM).body == expected

    listed = server.request("/api/singers/list", method="GET")
    assert listed.body == program.output("singers", "list", "--json")


def test_the_manuals_examples_run(serve, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/server.md").read_text()
    [examples] = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    examples = examples.replace("http://127.0.0.1:8440/", serve().url)
    shutil.copy("by-Alto.mid", "tune.mid")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    lines = subprocess.check_output(["sh", "-ec", examples]).splitlines()
    assert len(lines) == examples.count("curl")
    assert all(json.loads(line)["status"] != "error" for line in lines)


def test_a_large_upload_gives_the_same_answers_and_leaves_nothing(serve, monkeypatch, tmp_path):
    (folder := tmp_path / "spool").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    server = serve()
    tune = ("audio", "nameless", Path("by-Alto.mid").read_bytes())
    files = [upload("audio", SONG), ("audio", "empty.wav", b""), upload("audio", "new/by-Bass.wav")]
    padded = ("audio", SONG, Path(SONG).read_bytes() + bytes(17 * MIB))
    small = server.request("/api/melody?end=1", form(*files), FORM)
    large = server.request("/api/melody?end=1", form(padded, *files[1:]), FORM)
    assert (large.status, large.body) == (422, small.body)
    added = server.request("/api/tunes/add?end=4", form(padded, tune), FORM)
    assert [json.loads(line)["kind"] for line in added.body.splitlines()] == ["recording", "midi"]

    folder.rmdir()
    status, sentence = refusal(server.request("/api/melody", padded[2]))
    assert status == 507 and "temporary file" in sentence


def test_a_form_may_arrive_in_any_pieces(serve, program):
    body = form(upload("audio", "by-Alto.mid"), ("name", None, b"\rTune"))
    with serve().connect() as connection:
        connection.request("POST", "/api/tunes/add", (bytes([byte]) for byte in body), FORM)
        assert json.loads(connection.getresponse().read())["tune"] == "\rTune"


def test_requests_run_side_by_side(serve):
    server = serve()

    def ask(_):
        return server.request("/api/identify?end=3", Path(SONG).read_bytes())

    with ThreadPoolExecutor(4) as threads:
        answers = {(answer.status, answer.body) for answer in threads.map(ask, range(4))}
    assert [status for status, _ in answers] == [200]


def test_writers_and_readers_run_side_by_side(serve, program):
    server = serve("--jobs", "2")
    songs = form(upload("audio", SONG), upload("audio", "new/by-Bass.wav"))

    def work(name):
        return [
            server.request(f"/api/{route}", body, FORM if body else {}).status
            for route, body in [
                (f"enroll?end=0.8&singer={name}", songs),
                ("identify?end=0.5", songs),
                (f"singers/rename?argument={name}&argument={name}2", None),
            ]
        ]

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(work, "ABC")) == [[200] * 3] * 3
    counts = {row["singer"]: row["recording_count"] for row in program.json("singers", "list")}
    assert counts == {"Alto": 1, "Bass": 1, "A2": 2, "B2": 2, "C2": 2}


def test_a_bad_file_fails_alone(serve):
    body = form(("audio", "notes.wav", b"not sound"), upload("audio", SONG))
    response = serve().request("/api/melody?end=1", body, FORM)
    first, second = map(json.loads, response.body.splitlines())
    assert (response.status, first["status"], len(second["hz"])) == (422, "error", 51)
    assert "notes.wav" in first["error"]


def test_wrong_calls_name_their_cause(serve):
    server = serve()
    cut_form = form(upload("audio", SONG))[:-100]
    for (status, sentence), expected in [
        (refusal(server.request("/api/sing")), (404, "no command")),
        (refusal(server.request("/api/identify?top=x", b"x")), (400, "--top takes")),
        (refusal(server.request("/api/identify")), (400, "takes AUDIO")),
        (refusal(server.request("/api/identify", cut_form, FORM)), (400, "cut short")),
        (refusal(server.request("/api/singers/show?argument=Alto%00x")), (400, "zero byte")),
        (refusal(server.request("/api/singers/remove?argument=Alto", method="GET")), (405, "POST")),
        (refusal(server.request("/../songs.db", method="GET")), (404, "nothing")),
    ]:
        assert status == expected[0] and expected[1] in sentence


def test_no_request_names_a_path(serve):
    server = serve()
    for query in [
        f"identify?argument={SONG}",
        f"identify?audio={SONG}",
        "identify?manifest=list.csv",
        "singers/list?db=other.db",
        "singers/list?models=new",
        f"find?like={SONG}",
        "find?argument=Alto&m3u=out.m3u",
        "intonation?score=by-Alto.mid",
        "notes?output=out",
        "report?output=out.html",
        "hum?tunes=by-Alto.mid",
    ]:
        status, sentence = refusal(server.request(f"/api/{query}"))
        assert status == 400 and "cannot name a path" in sentence, query
    for route in ["merge", "evaluate/singers", "index", "separate", "serve"]:
        assert server.request(f"/api/{route}").status == 404
    # An empty upload that is called after a real file is still empty.
    empty = server.request("/api/identify", form(("audio", SONG, b"")), FORM)
    assert refusal(empty) == (422, f"{SONG} is empty")
    for field in ["db", "manifest", "output"]:
        assert server.request("/api/notes", form((field, "out", b"x")), FORM).status == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "localhost.elsewhere.invalid"},
        {"Host": "localhost:80@elsewhere.invalid"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_page_cannot_use_it(serve, headers):
    server = serve()
    removal = "/api/singers/remove?argument=Alto"
    assert server.request(removal, headers=headers).status == 403
    assert server.request(removal, headers={"Origin": server.url.rstrip("/")}).status == 200


def test_it_listens_on_loopback_unless_it_has_a_token(serve, program):
    server = serve()
    assert server.url.startswith("http://127.0.0.1:")
    assert f"0100007F:{server.port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()
    refused = program.run("serve", "--host", "0.0.0.0", "--port", server.port, timeout=60)
    assert refused.returncode == 2 and b"needs --token" in refused.stderr
    taken = program.run("serve", "--port", server.port, timeout=60)
    assert taken.returncode == 1 and b"in use" in taken.stderr


def test_a_token_guards_the_api(serve, monkeypatch):
    monkeypatch.setenv("WHOSINGS_TOKEN", "sesame")
    server = serve()
    statuses = [
        server.request("/api/singers/list", headers={"Authorization": f"Bearer {guess}"}).status
        for guess in ["", "sesam", "sesamesesame", "Sesame", "sesame"]
    ]
    assert statuses == [401, 401, 401, 401, 200]
    assert server.request("/api/singers/list").status == 401


def test_uploads_have_a_limit(serve):
    server = serve()
    stated = server.request("/api/melody", headers={"Content-Length": str(256 * MIB + 1)})
    unstated = server.request("/api/melody", (bytes(MIB) for _ in range(257)))
    for response in stated, unstated:
        assert response.status == 413 and b"256 MiB" in response.body


def test_it_outlives_a_client_that_leaves(serve):
    server = serve()
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(
            b"POST /api/melody HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nx"
        )
    assert server.request("/api/singers/list").status == 200


def test_text_stays_text(serve, awkward_name):
    server = serve()
    cut_song = Path(SONG).read_bytes()[:400_000]
    query = urlencode({"singer": awkward_name, "file": awkward_name})
    enrolled = server.request(f"/api/enroll?{query}", cut_song)
    assert json.loads(enrolled.body)["singer"] == awkward_name
    assert enrolled.getheader("X-Injected") is None
    messages = enrolled.getheader("Whosings-Messages")
    assert messages.isascii() and any("é" in message for message in json.loads(messages))

    table = server.request(f"/api/singers/show?csv&argument={quote(awkward_name)}").body
    assert b"'=1+1" in table and b"\x1b" not in table
