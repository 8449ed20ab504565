"""A `runners.Worker` in Python: our package, or a peer.

python -m bench.speed.worker whosings
python -m bench.speed.worker PEER THREADS WARM_UP_INPUT OUTPUT_FOLDER
"""

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path

from .inputs import files_of
from .rows import Words


def load_ours() -> Callable[[Words], object]:
    import whosings

    def run(words: Words) -> object:
        arguments = [word for word in words[1:] if not word.startswith("--")]
        pairs = [word[2:].partition("=") for word in words[1:] if word.startswith("--")]
        return whosings.run(words[0], *arguments, **{key: text or True for key, _, text in pairs})

    return run


def load_peer(name: str, threads: str, warm_up: str, out: str) -> Callable[[Words], object]:
    from .peers import PEERS

    analyse = PEERS[name](int(threads), Path(out))

    def run(words: Words) -> None:
        for path in files_of(Path(words[0])):
            analyse(path)

    # The first call compiles and plans, which is part of loading.
    run([warm_up])
    return run


def main(name: str, *settings: str) -> None:
    replies = sys.stdout
    with contextlib.redirect_stdout(None):
        run = load_ours() if name == "whosings" else load_peer(name, *settings)
        print(file=replies, flush=True)
        for line in sys.stdin:
            run(line.rstrip("\n").split("\t"))
            print(file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
