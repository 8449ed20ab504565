import contextlib
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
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


def send(server, route, host="127.0.0.1"):
    client = socket.create_connection((host, server.port), timeout=300)
    client.sendall(f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return client


def open_files(server, part):
    names = []
    for link in Path(f"/proc/{server.process_id}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            names.append(str(link.readlink()))
    return [name for name in names if part in name]


def wait_until(is_done):
    """The limit only ends a test that would hang."""
    for _ in range(1200):
        if is_done():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


@contextlib.contextmanager
def locked(database):
    """Every job that opens the database waits meanwhile."""
    with contextlib.closing(sqlite3.connect(database)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        yield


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
    chunk = b"JUNK" + (17 * MIB).to_bytes(4, "little") + bytes(17 * MIB)
    padded = ("audio", SONG, Path(SONG).read_bytes() + chunk)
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


@pytest.mark.parametrize(
    ("kind", "label", "name"),
    [
        ('boundary="cut-here"', "name=audio; filename=a.wav; filename*=utf-8''a.wav", "a.wav"),
        (
            "boundary=cut-here",
            "name=audio; filename=\"=?utf-8?B?w6k=?=\"; filename*=UTF-8''%C3%A9",
            "é",
        ),
        ("boundary=cut-here; charset=UTF-8", 'name="audio";filename="a; name=b"', "a; name=b"),
        ("charset=UTF-8;Boundary=cut-here ", r'FileName="a\"b\c" ; NAME = audio', r'a"b\c'),
        ("boundary=cut-here", "name=audio", "upload"),
    ],
)
def test_a_form_may_be_spelled_as_any_client_does(serve, program, kind, label, name):
    body = (
        b"preamble\r\n--cut-here \r\nContent-Type: text/plain; charset=utf-8\r\n"
        b"Content-Disposition: form-data; name=end\r\n\r\n1\r\n"
        + f"--cut-here\r\ncontent-disposition:form-data;{label}\r\n\r\n".encode()
        + Path(SONG).read_bytes()
        + b"\r\n--cut-here--"
    )
    response = serve().request("/api/melody", body, {"Content-Type": f"multipart/form-data;{kind}"})
    [expected] = program.json("melody", SONG, "--end", 1)
    assert json.loads(response.body) == expected | {"file": name}


def test_one_field_may_hold_several_files(serve):
    files = f"audio=@{SONG},new/by-Bass.wav"
    command = ["curl", "-s", "--noproxy", "*", "-F", files, f"{serve().url}api/melody?end=1"]
    names = [json.loads(line)["file"] for line in subprocess.check_output(command).splitlines()]
    assert names == ["by-Alto.wav", "by-Bass.wav"]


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
                (f"enroll?end=2&singer={name}", songs),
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


def test_files_come_back_as_the_program_writes_them(serve, program):
    server = serve()
    program.output("separate", SONG, "--end", 3, "-o", ".", "--format", "flac")
    program.output("notes", SONG, "--end", 3, "-o", "a.mid")
    for query, path, kind in [
        ("separate?format=flac", "by-Alto.voice.flac", "audio/flac"),
        ("separate?format=flac&stem=accompaniment", "by-Alto.accompaniment.flac", "audio/flac"),
        ("notes?output=-", "a.mid", "audio/midi"),
    ]:
        answer = server.request(f"/api/{query}&end=3", Path(SONG).read_bytes())
        assert (answer.body, answer.headers["Content-Type"]) == (Path(path).read_bytes(), kind)
    assert refusal(server.request("/api/separate", b"words"))[0] == 422


def test_only_indexed_tracks_are_played(serve, program):
    [track] = program.json("index", SONG)
    server = serve("--token", "sesame")

    def play(argument, headers={"Authorization": "Bearer sesame"}):  # noqa: B006
        return server.request(f"/api/tracks/excerpt?argument={argument}", headers=headers)

    assert play(track["id"]).body == program.output("tracks", "excerpt", track["id"], "-o", "-")
    assert play(track["id"]).headers["Content-Type"] == "audio/mpeg"
    assert [play(wrong).status for wrong in (track["id"] + 1, SONG, "-1")] == [422, 400, 400]
    assert play(track["id"], {}).status == 401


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
        "separate?output=out",
        "tracks/excerpt?argument=1&output=out.mp3",
        f"singers/remove?argument=Alto&recording={SONG}",
        "hum?tunes=by-Alto.mid",
    ]:
        status, sentence = refusal(server.request(f"/api/{query}"))
        assert status == 400 and "cannot name a path" in sentence, query
    for route in ["merge", "evaluate/singers", "index", "tracks/list", "serve"]:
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


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("token", [[], ["--token", "sesame"]])
def test_another_user_needs_a_token(serve, program, token):
    url = f"{serve(*token).url}api/singers/remove?argument=Alto"
    command = ["curl", "-qs", "--noproxy", "*", "--oauth2-bearer", "sesame", "-d", "", url]
    answer = json.loads(subprocess.check_output(command, user=65534, cwd="/"))
    assert answer["status"] == ("removed" if token else "error")
    assert token or "only the user who started it" in answer["error"]
    assert len(program.json("singers", "list")) == (1 if token else 2)


def test_a_closed_socket_passes_for_nobody(serve, program):
    """The kernel shows it as root's. The server is held, so that it finds the socket closed."""
    server = serve()
    os.kill(server.process_id, signal.SIGSTOP)
    send(server, "singers/remove?argument=Alto").close()
    os.kill(server.process_id, signal.SIGCONT)
    assert server.request("/api/singers/list").status == 200
    wait_until(lambda: not open_files(server, "socket:")[1:])
    assert len(program.json("singers", "list")) == 2


def test_the_owner_is_known_over_ipv6_too(serve):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    for host, server in ("::1", serve("--host", "::1")), ("::ffff:127.0.0.1", serve()):
        with send(server, "singers/list", host) as client:
            assert client.recv(12) == b"HTTP/1.1 200"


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


def test_the_work_of_a_client_that_leaves_is_stopped(serve, database):
    server = serve()
    with locked(database):
        staying = send(server, "singers/list")
        staying.shutdown(socket.SHUT_WR)
        with send(server, "singers/remove?argument=Alto"):
            wait_until(lambda: len(open_files(server, "songs.db")) == 3)
        wait_until(lambda: len(open_files(server, "socket:")) == 2)
    with staying, staying.makefile("rb") as stream:
        answer = stream.read()
    assert answer.startswith(b"HTTP/1.1 200") and b"Alto" in answer


def test_a_crowd_waits_its_turn(serve, database):
    server = serve()
    with contextlib.ExitStack() as stack:
        with locked(database):
            clients = [stack.enter_context(send(server, "singers/list")) for _ in range(300)]
            wait_until(lambda: len(open_files(server, "socket:")) > 256)
            assert len(open_files(server, "songs.db")) <= 1 + max(16, os.cpu_count())
        assert [client.recv(12) for client in clients] == [b"HTTP/1.1 200"] * 300


def test_idle_connections_make_way(serve):
    server = serve()
    with contextlib.ExitStack() as stack:
        place = ("127.0.0.1", server.port)
        idle = [stack.enter_context(socket.create_connection(place, 100)) for _ in range(300)]
        idle[0].sendall(b"GET / HT")
        assert server.request("/api/singers/list").status == 200
        assert idle[0].recv(1) == idle[1].recv(1) == b""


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
