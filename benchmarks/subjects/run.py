"""What a large vocabulary costs: loading it against parsing it, and an `experts` call with and without it.

    python benchmarks/subjects/run.py [--concepts 100000] [--people 1000] [--branching 10] [--syntax turtle]

Times are CPU seconds, the least of several runs.
"""

import argparse
import gc
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pyoxigraph

from foafrec import Settings, Store
from foafrec.subjects import add_vocabulary
from foafrec.subjects.parsing import parse_large

TERM = "https://vocabulary.example/concepts/{}".format
FORMATS = {"turtle": pyoxigraph.RdfFormat.TURTLE, "xml": pyoxigraph.RdfFormat.RDF_XML}


def thesaurus(concepts, branching, chance):
    """A tree in which each concept has two labels, and one in ten is related to another."""

    def words():
        return " ".join("".join(chance.choices("aeioubdklmnprst", k=7)) for _ in range(2))

    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", f"@prefix : <{TERM('')}> ."]
    for i in range(concepts):
        links = f"; skos:broader :c{(i - 1) // branching}" if i else ""
        if chance.random() < 0.1:
            links += f"; skos:related :c{chance.randrange(concepts)}"
        lines.append(f':c{i} a skos:Concept; skos:prefLabel "{words()} {i}"@en, "{words()}"@fr {links} .')
    return "\n".join(lines).encode()


def ratings(people, concepts, chance):
    """Ten ratings each: half in the top concept, and half among 100 leaves and 100 foreign subjects."""
    others = [TERM(f"elsewhere{i}") for i in range(100)] + [TERM(f"c{concepts - 1 - i}") for i in range(100)]
    rows = ["rater,ratee,belief,disbelief,subject"]
    for rater in range(people):
        for count, ratee in enumerate(chance.sample(range(people), 10)):
            subject = TERM("c0") if count % 2 else chance.choice(others)
            if ratee != rater:
                rows.append(f"p{rater},p{ratee},{chance.uniform(0.3, 0.9):.2f},0.05,{subject}")
    return "\n".join(rows)


def cpu_time(job):
    gc.collect()
    started = time.process_time()
    job()
    return time.process_time() - started


def command(*arguments):
    """The CPU time of a whole run of the program."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "foafrec", *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def parse(file):
    """With the garbage collector off, as it is while loading."""
    settings = Settings()
    gc.disable()
    parse_large(file.read_bytes(), file.as_uri(), "", settings, settings.max_vocabulary_bytes)
    gc.enable()


def load(file, db):
    with Store(db, Settings()) as store:
        add_vocabulary(store, str(file))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("concepts", 100_000), ("people", 1_000), ("branching", 10), ("runs", 3)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--syntax", choices=FORMATS, default="turtle")
    options = parser.parse_args()
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        file, table, without, loaded = (
            Path(name) / leaf for leaf in ("terms", "ratings.csv", "a.db", "b.db")
        )
        body = thesaurus(options.concepts, options.branching, chance)
        if options.syntax != "turtle":
            body = pyoxigraph.serialize(
                pyoxigraph.parse(body, FORMATS["turtle"]), format=FORMATS[options.syntax]
            )
        file.write_bytes(body)
        table.write_text(ratings(options.people, options.concepts, chance))
        command("--db", without, "import", table)

        parsing, loading = [], []
        for _ in range(options.runs):
            shutil.copy(without, loaded)
            parsing.append(cpu_time(partial(parse, file)))
            loading.append(cpu_time(partial(load, file, loaded)))
        print(f"{options.concepts:,} concepts, {len(body) >> 20} MB; store {loaded.stat().st_size >> 20} MB")
        print(
            f"parse {min(parsing):.2f} s, load {min(loading):.2f} s: {min(loading) / min(parsing):.1f} times"
        )

        asking = {without: [], loaded: []}
        for _ in range(2 * options.runs):
            for db, times in asking.items():
                times.append(command("--db", db, "experts", "--subject", "c0", "--as", "p0"))
        plain, mapped = map(min, asking.values())
        print(f"experts {plain:.3f} s, with the vocabulary {mapped:.3f} s: {mapped / plain - 1:+.1%}")


if __name__ == "__main__":
    main()
