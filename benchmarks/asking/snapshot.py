"""Time a further viewer's question to a `Snapshot`, beside the whole `experts` command.

    python benchmarks/asking/snapshot.py [--people 30000] [--runs 5]

Runs are interleaved, each has a new viewer, and the median processor time is given.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from run import FOAFREC, SUBJECT, make_store, make_untidy_store, person

from foafrec import Snapshot, Store


def compare(title, make, options):
    seconds = defaultdict(list)

    def timed(name, call, *arguments, **more):
        start = sum(os.times()[:4])
        result = call(*arguments, **more)
        seconds[name].append(sum(os.times()[:4]) - start)
        return result

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "store.db")
        os.environ.update(FOAFREC_CONFIG=f"{folder}/none", GNUPGHOME=folder, FOAFREC_DB=str(path))
        make(path, options.people)
        with Store() as store:
            snapshot = timed("loading", Snapshot, store)
        timed("the first viewer", snapshot.experts, SUBJECT)
        for run in range(options.runs):
            viewer = person(6 * run + 1).mailboxes[0]  # who has a key on either web
            command = [FOAFREC, "experts", "--subject", SUBJECT, "--as", viewer]
            printed = timed(
                "foafrec experts", subprocess.check_output, command, text=True, stderr=subprocess.DEVNULL
            )
            answer = timed("a further viewer", snapshot.experts, SUBJECT, viewer=viewer)
            assert all(f"{x.name} " in printed for x in answer.experts), "the two rankings differ"
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    print(f"{options.people:,} people, {title}")
    for name, median in medians.items():
        print(
            f"  {name:<20}{median:7.2f} s  {median / medians['foafrec experts']:5.2f} of the command's time"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=30_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    compare("all alike", make_store, options)
    compare("untidy", make_untidy_store, options)


if __name__ == "__main__":
    main()
