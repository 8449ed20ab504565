"""Time `melody` beside SwiftF0 on one thread. Its imports and model loading are not counted.

python bench/melody_speed.py FILE.wav
"""

import sys
import time

import soundfile
from mixes import cpu_s
from swift_f0 import SwiftF0


def main() -> None:
    detector = SwiftF0(threads=1)
    times = []
    for _ in range(3):
        start_s = time.process_time()
        detector.detect(*soundfile.read(sys.argv[1], dtype="float32"))
        times.append(time.process_time() - start_s)
    ours = cpu_s("melody", sys.argv[1], "--jobs", 1)
    print(f"SwiftF0 {min(times):.3f} s, whosings {ours:.3f} s: {min(times) / ours:.1f} times")


if __name__ == "__main__":
    main()
