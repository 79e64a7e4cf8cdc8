"""The size of a directory's pages, and the time for each, with 500 and 5,000 people in 50 subjects.

    python benchmarks/site/run.py [--people 500 5000]

Times are processor time within one process, so start-up does not flatter the larger directory.
"""

import argparse
import csv
import random
import tempfile
import time
from pathlib import Path

from foafrec import Settings, Store
from foafrec.exchange import import_table
from foafrec.report.page import write_site

SUBJECTS = 50
OPINIONS_EACH = 5


def make_table(path, people):
    """Everyone is active in two subjects, and rates others there. The well known get more ratings."""
    chance, members = random.Random(1), [[] for _ in range(SUBJECTS)]
    for person in range(people):
        for subject in chance.sample(members, 2):
            subject.append(f"Person {person}")
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["rater", "rated", "subject", "belief", "disbelief", "comment"])
        for number, names in enumerate(members):
            pairs = {("Viewer", name) for name in names[:3]}
            for index, name in enumerate(names[1:], 1):
                pairs.add((chance.choice(names[:index]), name))  # so that everyone is reached
                pairs.update(
                    (name, names[int(len(names) * chance.random() ** 2)]) for _ in range(OPINIONS_EACH - 1)
                )
            for rater, rated in sorted(pairs):
                strong = round(chance.uniform(0.3, 0.9), 2)
                masses = (strong, 0) if rater == "Viewer" or chance.random() < 0.95 else (0, strong / 2)
                if rater != rated:
                    table.writerow(
                        [rater, rated, f"Subject {number}", *masses, "We have worked together. " * 3]
                    )


def measure(people):
    with tempfile.TemporaryDirectory() as name, Store(Path(name, "store.db"), Settings()) as store:
        make_table(table := Path(name, "ratings.csv"), people)
        import_table(store, table)
        start = time.process_time()
        write_site(store, folder := Path(name, "site"), viewer="Viewer")
        seconds = time.process_time() - start
        write_site(store, folder, viewer="Viewer")
        again = time.process_time() - start - seconds
        return seconds, again, [page.stat().st_size for page in folder.rglob("*.html")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[500, 5000])
    measure(20)  # imports and templates
    first = None
    for people in parser.parse_args().people:
        seconds, again, sizes = measure(people)
        first = first or seconds / len(sizes)
        print(
            f"{people:>6,} people: {len(sizes):,} pages, {sum(sizes) / 1e6:.0f} MB, the largest "
            f"{max(sizes) / 1e3:.0f} KB; {seconds:.1f} s, {1000 * seconds / len(sizes):.1f} ms a page "
            f"({seconds / len(sizes) / first:.2f} times the first); {again:.1f} s unchanged",
            flush=True,
        )


if __name__ == "__main__":
    main()
