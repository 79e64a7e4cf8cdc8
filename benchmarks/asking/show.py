"""Time `show` over many subjects, beside one `experts` on the same store.

    python benchmarks/asking/show.py [--people 2000] [--subjects 50] [--runs 5]

A rank takes the evaluation of its whole subject, so the time depends on how many subjects rank the person.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from run import FOAFREC, compare, person

from foafrec import Opinion, Settings, Store
from foafrec.model.documents import Content, Copy, Recommendation
from foafrec.model.keys import Key
from foafrec.store.copies import CopyWriter
from foafrec.store.keys import save_key


def make_store(path, people, subjects, each):
    """Everyone is in `each` subjects, and recommends ten others in each. The first two people are in all."""
    chance, members = random.Random(1), [[0, 1] for _ in range(subjects)]
    for number in range(2, people):
        for subject in chance.sample(members, each):
            subject.append(number)
    said = [[] for _ in range(people)]
    for subject, group in enumerate(members):
        for place, number in enumerate(group):
            for other in {group[(place + 1) % len(group)], *chance.choices(group, k=9)} - {number}:
                belief = chance.uniform(0.1, 0.9)
                opinion = Opinion(belief, 0.05, 0.95 - belief)
                said[number].append(Recommendation(f"urn:example:s{subject}", opinion, person(other)))
    with Store(path, Settings()) as store, store.transaction():
        writer = CopyWriter(store)
        for number, opinions in enumerate(said):
            author, fingerprint = person(number), f"{number:040X}"
            save_key(store, Key(fingerprint, bytes(400), (), author.name, author.mailboxes))
            [url] = author.links
            content = Content(author, tuple({x.expert for x in opinions}), tuple(opinions))
            writer.save(Copy(url, fingerprint, 1.7e9, content, b"<a> <b> <c> .", bytes(200), "text/turtle"))
        store.db.execute("INSERT INTO seeds (url) VALUES (?)", person(0).links)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=2000)
    parser.add_argument("--subjects", type=int, default=50)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("FOAFREC_")}
        environment |= {"FOAFREC_CONFIG": f"{folder}/none", "GNUPGHOME": folder}
        for each in (3, options.subjects):
            store = Path(folder, f"{each}.db")
            make_store(store, options.people, options.subjects, each)
            commands = {"foafrec experts": [FOAFREC, "experts", "--subject", "urn:example:s0", "--db", store]}
            for ranked_in, number in {each: 2, options.subjects: 1}.items():
                show = [FOAFREC, "show", f"p{number}@example.org", "--db", store]
                shown = json.loads(subprocess.check_output([*show, "--json"], env=environment))
                assert len(shown["subjects"]) == ranked_in, "foafrec did not rank them in all their subjects"
                commands[f"show, ranked in {ranked_in}"] = show
            title = f"{options.people:,} people, each in {each} of {options.subjects} subjects"
            compare(title, commands, options.runs, environment)


if __name__ == "__main__":
    main()
