"""Times `identify` on one song through the program, Python and HTTP, and checks that they agree.

    python bench/front_ends.py build/whosings SONG [RUNS]

It needs the package installed, and singers in $WHOSINGS_DB. CPU time includes the server's.
"""

import http.client
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import whosings


def cpu_s(server_id: int) -> float:
    fields = Path(f"/proc/{server_id}/stat").read_text().rsplit(")")[-1].split()
    return sum(os.times()[:4]) + (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def post(url: str, song: str) -> Any:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request(
        "POST", "/api/identify?" + urlencode({"file": song}), Path(song).read_bytes()
    )
    return json.load(connection.getresponse())


def compare(ways: dict[str, Callable[[], Any]], run_count: int, server_id: int) -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in ways}
    expected = ways["program"]()
    for _ in range(run_count):
        for name, way in ways.items():
            cpu_before_s, wall_before_s = cpu_s(server_id), time.monotonic()
            assert way() == expected, name
            times[name].append((cpu_s(server_id) - cpu_before_s, time.monotonic() - wall_before_s))
    for name, pairs in times.items():
        cpu, wall = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:8} {cpu:.2f} s of CPU, {wall:.2f} s of wall (medians of {run_count})")


def main(program: str, song: str, run_count: str = "7") -> None:
    server = subprocess.Popen(
        [program, "serve", "--port=0", "--json", "-q"], stdout=subprocess.PIPE
    )
    try:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"]
        ways: dict[str, Callable[[], Any]] = {
            "program": lambda: json.loads(
                subprocess.check_output([program, "identify", "--json", song])
            ),
            "Python": lambda: whosings.run("identify", song)[0],
            "HTTP": lambda: post(url, song),
        }
        compare(ways, int(run_count), server.pid)
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
