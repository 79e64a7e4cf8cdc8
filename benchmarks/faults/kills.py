"""Kill crawls with SIGKILL at random moments, and check that a bare `crawl` then finishes each job.

    python -m benchmarks.faults.kills --kills 100 --people 400

Half are first crawls, and half refresh a web in which a third of the documents have changed. Each must leave
a sound store, no worker behind, and in the end the same facts and ranking as an undisturbed crawl.
"""

import argparse
import os
import tempfile

from tests.crawl.disturbing import survive_kills
from tests.support.server import Site
from tests.support.web import Web


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--people", type=int, default=400, help="from 100 up, worker processes take part")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in list(os.environ):
        if name.startswith("FOAFREC_") or name.lower().endswith("_proxy"):
            del os.environ[name]
    sites = [Site() for _ in range(4)]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            FOAFREC_CONFIG=f"{folder}/none.toml", FOAFREC_KEY_DIRECTORY="false", GNUPGHOME=folder
        )
        how = {"size": options.people, "kills": options.kills, "seed": options.seed}
        moments = sorted(survive_kills(Web(sites[0]), sites, folder, **how))
    print(f"{len(moments)} kills, after {moments[0]:,} to {moments[-1]:,} requests: all ended well.")


if __name__ == "__main__":
    main()
