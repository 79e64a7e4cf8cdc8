"""Time whole commands that ask questions, beside their yardsticks.

    python benchmarks/asking/run.py [--people 30000] [--runs 5]

Runs are interleaved, start-up is counted, and the median is given.
"""

import argparse
import csv
import hashlib
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from foafrec import Opinion, Settings, Store
from foafrec.model.documents import Content, Copy, Recommendation
from foafrec.model.keys import Key
from foafrec.model.people import Mention
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.store.copies import CopyWriter
from foafrec.store.keys import save_key

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/web/alice.ttl"
SUBJECT = "urn:example:tea"
FOAFREC = str(Path(sys.executable).with_name("foafrec"))


def person(number):
    url = f"https://host{number % 200}.example/{number}.ttl"
    return Mention(f"Person {number}", (f"p{number}@example.org",), links=(url,))


def make_store(path, people):
    """What a crawl would store of a web in which everyone recommends ten others, one in ten unfavourably."""
    chance = random.Random(1)
    with Store(path, Settings()) as store, store.transaction():
        writer = CopyWriter(store)
        for number in range(people):
            author = person(number)
            others = {(number + 1) % people}
            while len(others) < 10:
                others |= {chance.randrange(people)} - {number}
            said = []
            for other in sorted(others):
                strong, weak = chance.uniform(0.1, 0.9), chance.uniform(0, 0.1)
                belief, disbelief = (strong, weak) if chance.random() < 0.9 else (weak, strong)
                said.append(
                    Recommendation(SUBJECT, Opinion(belief, disbelief, 1 - strong - weak), person(other))
                )
            fingerprint = hashlib.sha1(b"key %d" % number).hexdigest().upper()
            save_key(store, Key(fingerprint, bytes(400), (), author.name, author.mailboxes))
            [url] = author.links
            content = Content(
                author._replace(webid=f"{url}#me", links=()), tuple(x.expert for x in said), tuple(said)
            )
            writer.save(Copy(url, fingerprint, 1.7e9, content, bytes(4000), bytes(200), "text/turtle"))
        store.db.execute("INSERT INTO seeds (url) VALUES (?)", person(0).links)


def make_untidy_store(path, people):
    """A web as people write it: some are popular, a sixth have no key, wordings differ, and some refer."""
    chance = random.Random(2)
    words = [Opinion(b, 0, 1 - b) for b in (0.3, 0.5, 0.7, 0.9)] * 3 + [Opinion(0, 0.7, 0.3)]

    def described(number):
        usual = person(number)
        if number % 6 == 5:
            return usual._replace(links=())
        ways = [usual, usual._replace(name=""), usual._replace(fingerprints=(f"{number:040X}",))]
        return chance.choices([*ways, usual._replace(links=())], [70, 15, 12, 3])[0]

    with Store(path, Settings()) as store, store.transaction():
        writer = CopyWriter(store)
        for number in (x for x in range(people) if x % 6 != 5):
            others = {int(people * chance.random() ** 2) for _ in range(chance.randrange(2, 23))} - {number}
            said = [Recommendation(SUBJECT, chance.choice(words), described(x)) for x in sorted(others)]
            if said and chance.random() < 0.05:
                said[0] = Recommendation(ANY_SUBJECT, words[2], said[0].expert, referral=True)
            author, fingerprint = person(number), f"{number:040X}"
            save_key(store, Key(fingerprint, bytes(400), (), author.name, author.mailboxes))
            content = Content(author, tuple(x.expert for x in said), tuple(said))
            writer.save(
                Copy(author.links[0], fingerprint, 1.7e9, content, bytes(99), bytes(99), "text/turtle")
            )
        store.db.execute("INSERT INTO seeds (url) VALUES (?)", person(0).links)


def make_table(path, store):
    """The same opinions as a spreadsheet would hold them."""
    with closing(sqlite3.connect(store)) as db, path.open("w", newline="") as file:
        csv.writer(file).writerow(["rater", "rated", "belief", "disbelief"])
        csv.writer(file).writerows(
            db.execute(
                "SELECT rater.name, rated.name, belief, disbelief FROM recommendations"
                " JOIN copies ON copy = copies.id JOIN mentions AS rater ON author = rater.id"
                " JOIN mentions AS rated ON person = rated.id ORDER BY copy"
            )
        )


def compare(title, commands, runs, environment):
    """The first command is the yardstick."""
    seconds = {name: [] for name in commands}
    for run in range(runs + 1):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            seconds[name] += [time.perf_counter() - start] * (run > 0)  # the first run warms the caches
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    yardstick = next(iter(medians.values()))
    print(title)
    for name, median in medians.items():
        print(f"  {name:<28}{median:7.3f} s  {median / yardstick:5.2f} of the yardstick's time")


def time_start_up(store, runs, environment):
    python = [sys.executable, "-c"]
    subprocess.run([FOAFREC, "crawl", "-q", "--db", store, EXAMPLE], check=True, env=environment)
    start_up = {"import click": [*python, "import click"], "foafrec --help": [FOAFREC, "--help"]}
    compare("Start-up", start_up, 4 * runs, environment)
    example = {
        "import networkx, numpy": [*python, "import networkx, numpy"],
        "foafrec experts": [FOAFREC, "experts", "--db", store, "--subject", "tea"],
    }
    compare("The example web", example, 2 * runs, environment)


def time_questions(title, store, viewer, options, environment):
    ask = ["--db", store, "--subject", SUBJECT, *viewer]
    everyone = [FOAFREC, "experts", *ask, "--top=0", "--all", "--json"]
    ranked = json.loads(subprocess.check_output(everyone, env=environment))["experts"]
    assert len(ranked) == options.people - 1, "foafrec did not rank everyone"
    commands = {
        "SQLite, networkx, PageRank": [sys.executable, HERE / "peer_pagerank.py", store, str(options.people)],
        "foafrec experts": [FOAFREC, "experts", *ask],
        "foafrec explain": [FOAFREC, "explain", ranked[9]["id"], *ask],
    }
    compare(f"{options.people:,} people, {title}", commands, options.runs, environment)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=30_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("FOAFREC_")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        environment |= {
            "PYTHONPYCACHEPREFIX": folder,
            "FOAFREC_CONFIG": f"{folder}/none",
            "GNUPGHOME": folder,
        }
        small, crawled, imported, table = (Path(folder, name) for name in ("a.db", "b.db", "c.db", "c.csv"))
        time_start_up(small, options.runs, environment)

        make_store(crawled, options.people)
        time_questions("crawled", crawled, [], options, environment)

        make_table(table, crawled)
        loading = [FOAFREC, "import", table, "--db", imported, "--subject", SUBJECT]
        subprocess.run(loading, check=True, capture_output=True, env=environment)
        time_questions("imported", imported, ["--as", person(0).name], options, environment)


if __name__ == "__main__":
    main()
