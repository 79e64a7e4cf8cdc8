"""Time `query` beside Python's start-up: `python -m benchmarks.exchange.query FOLDER [DOCUMENTS...]`.

It gives the first query, which makes the cache, then look-ups, and then the first query after 30 documents
have been replaced, as by a small crawl. The stores are those of `run.py`. Times are seconds by the clock.
"""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.exchange.run import made_store, save_documents, url_of

BASELINE = [sys.executable, "-c", "import click, pyoxigraph, rich.table"]
LOOK_UPS = {
    "a node's name": f"SELECT ?name {{ <{url_of(7)}#me> foaf:name ?name }}",
    "a mailbox's owner": "SELECT DISTINCT ?name { [] foaf:name ?name ; foaf:mbox <mailto:p7@example.org> }",
    "who says so": "SELECT ?g ?b { GRAPH ?g { [] rec:expert/foaf:name 'Person 7' ; rec:belief ?b } }",
}
RUNS = 7


def timed(command: list[str]) -> float:
    started = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert command is BASELINE or printed.count(b"\n") > 1, "the query found nothing"
    return time.perf_counter() - started


def measure(folder: Path, size: int) -> None:
    path = made_store(folder, size)
    cache = Path(f"{path}-cache")
    shutil.rmtree(cache, ignore_errors=True)
    commands = {
        name: [sys.executable, "-m", "foafrec", "--db", str(path), "query", sparql]
        for name, sparql in LOOK_UPS.items()
    }
    any_query = commands["a node's name"]
    print(f"{size:,} documents\n  {'first query':20} {timed(any_query):6.2f}")
    for name, command in commands.items():
        ours, theirs = map(
            median, zip(*[(timed(command), timed(BASELINE)) for _ in range(RUNS)], strict=True)
        )
        print(f"  {name:20} {ours:6.2f}  {ours / theirs:.1f} times the baseline's {theirs:.3f}")
    chance = random.Random()
    save_documents(path, chance.sample(range(size), 30), size, chance)
    print(f"  {'after a small crawl':20} {timed(any_query):6.2f}")
    cached = sum(file.stat().st_size for file in cache.rglob("*"))
    print(f"  The cache takes {cached / 1e6:.0f} MB, and the store {path.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    for documents in sys.argv[2:] or (3000, 30000):
        measure(Path(sys.argv[1]), int(documents))
