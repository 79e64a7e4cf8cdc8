"""Time `import` and `experts` beside git: `python benchmarks/history/speed.py REPOSITORY FOLDER...`.

The two sides take turns, and each figure is a median. Processor time includes git's. The memory is that of
the largest process.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from statistics import median
from tempfile import TemporaryDirectory

LOG = ["log", "--no-renames", "--name-only", "--format=%H %ct %aN <%aE> %cN <%cE>%n%(trailers:only,unfold)"]


def run(command: Sequence[str]) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of processor time, and MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def compare(title: str, ours: Sequence[str], peer: Sequence[str], rounds: int) -> None:
    sides = zip(*((run(ours), run(peer)) for _ in range(rounds)), strict=True)
    (wall, cpu, memory), (peer_wall, peer_cpu, _) = (map(median, zip(*x, strict=True)) for x in sides)
    print(
        f"{title}: {wall:.2f} s against git's {peer_wall:.2f} s ({wall / peer_wall:.2f}×); "
        f"processor {cpu:.2f} s against {peer_cpu:.2f} s ({cpu / peer_cpu:.2f}×); {memory:.0f} MB",
        flush=True,
    )


def main(repository: str, *folders: str) -> None:
    with TemporaryDirectory() as scratch:
        foafrec = [sys.executable, "-m", "foafrec", "--db", f"{scratch}/store.db"]
        git = ["git", "-C", repository]
        compare("import", [*foafrec, "import", repository], [*git, *LOG], rounds=1)
        for folder in folders:
            peer = [*git, "shortlog", "-sn", "HEAD", "--", folder]
            compare(folder, [*foafrec, "experts", "--subject", folder], peer, rounds=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
