"""The processes that are timed. All but `Program` stay alive, so that loading is timed apart."""

import ctypes
import http.client
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from .inputs import files_of
from .rows import Words


@dataclass
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float


class Runner:
    load_s: float | None = None

    def __init__(self) -> None:
        self.peak_kib = 0

    def run(self, words: Words) -> float:
        """Returns the CPU time."""
        raise NotImplementedError

    def measure(self, calls: list[Words]) -> Cost:
        self.peak_kib = 0
        start_s = time.monotonic()
        cpu_s = sum(self.run(words) for words in calls)
        return Cost(cpu_s, time.monotonic() - start_s, self.peak_kib * 1024 / 1e6)

    def close(self) -> None:
        pass


class Program(Runner):
    """A whole process for each call."""

    def __init__(self, path: Path | str) -> None:
        super().__init__()
        self.path = path

    def run(self, words: Words) -> float:
        command = [str(self.path), *words[0].split(), *words[1:]]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed")
        self.peak_kib = max(self.peak_kib, usage.ru_maxrss)
        return usage.ru_utime + usage.ru_stime


class Worker(Runner):
    """Takes each call as a line, and prints one whenever it is ready."""

    def __init__(self, *command: object) -> None:
        super().__init__()
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(self.clock))
        self.greeting = self.reply()
        self.load_s = time.clock_gettime(self.clock.value)

    def reply(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            raise SystemExit(f"{self.process.args!r} failed")
        return line

    def ask(self, words: Words) -> None:
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        self.reply()

    def run(self, words: Words) -> float:
        start_s = time.clock_gettime(self.clock.value)
        self.ask(words)
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.peak_kib = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
        return time.clock_gettime(self.clock.value) - start_s

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()


class Server(Worker):
    """The server's own options are `shared`. The client's time is not counted as CPU time."""

    def __init__(self, program: Path, shared: Words) -> None:
        super().__init__(program, "serve", "--port=0", *shared)
        self.shared = shared

    def ask(self, words: Words) -> None:
        boundary = os.urandom(16).hex()
        field = "like" if words[1].startswith("--like=") else "audio"

        def form() -> Iterator[bytes]:
            for path in files_of(Path(words[1].removeprefix("--like="))):
                disposition = f'form-data; name="{field}"; filename="{path.name}"'
                yield f"--{boundary}\r\nContent-Disposition: {disposition}\r\n\r\n".encode()
                with path.open("rb") as file:
                    yield from iter(lambda: file.read(1 << 16), b"")  # noqa: B023
                yield b"\r\n"
            yield f"--{boundary}--\r\n".encode()

        options = dict(word[2:].split("=", 1) for word in words[2:] if word not in self.shared)
        options.pop("output", None)
        connection = http.client.HTTPConnection(urlsplit(json.loads(self.greeting)["url"]).netloc)
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        connection.request("POST", f"/api/{words[0]}?{urlencode(options)}", form(), headers)
        response = connection.getresponse()
        if response.status != http.client.OK:
            raise SystemExit(f"the server answered {response.status}: {response.read(500)!r}")
        while response.read(1 << 16):
            pass
        connection.close()
