"""Measures how long after its sound each live result is printed, on the wall clock.

    python bench/live_delay.py build/whosings melody|timeline SONG [SECONDS]

The song goes to the program as a microphone's would: as 48 kHz WAV, 20 ms at a time. A name's delay
counts from the start of its segment.
"""

import json
import statistics
import subprocess
import sys
import threading
import time
from typing import IO

BYTES_PER_S = 2 * 48000
BLOCK_SIZE = BYTES_PER_S // 50
START_UP_S = 1


def play(wav: bytes, pipe: IO[bytes], started_s: float) -> None:
    header_size = wav.index(b"data") + 8
    with pipe:
        pipe.write(wav[:header_size])
        for first in range(0, len(wav) - header_size, BLOCK_SIZE):
            time.sleep(max(0, started_s + (first + BLOCK_SIZE) / BYTES_PER_S - time.monotonic()))
            pipe.write(wav[header_size + first : header_size + first + BLOCK_SIZE])


def main(program: str, command: str, song: str, seconds: str = "60") -> None:
    decode = ["ffmpeg", "-v", "error", "-i", song, "-t", seconds, "-ac", "1", "-ar", "48000"]
    wav = subprocess.check_output([*decode, "-f", "wav", "-"])
    live = [program, command, "--live", "--json", "-"]
    with subprocess.Popen(
        live, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        assert process.stdout
        started_s = time.monotonic()
        threading.Thread(target=play, args=(wav, process.stdin, started_s)).start()
        delays_s = []
        for line in open(process.stdout.fileno(), closefd=False):
            result = json.loads(line)
            sound_s = result["time_s" if command == "melody" else "start_s"]
            delays_s.append((time.monotonic() - started_s - sound_s, sound_s))
    later_s = [delay_s for delay_s, sound_s in delays_s if sound_s >= START_UP_S]
    print(f"first result {delays_s[0][0]:.3f} s; {len(later_s)} after start-up:", end=" ")
    print(f"median {statistics.median(later_s):.3f} s, longest {max(later_s):.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
