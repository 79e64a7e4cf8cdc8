"""What the coordinator alone can take, with workers that cost nothing: python coordinator.py SIZE...

The real frontier and store get made-up visits, pickled as a worker sends them: 4 KB documents with ten
recommendations and a key of their own, on 200 hosts. The time spent making them up is left out.
"""

import asyncio
import gc
import pickle
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from foafrec import Opinion, Settings, Store
from foafrec.crawl import crawl
from foafrec.crawl.fetching import Versions
from foafrec.crawl.reading import Reading
from foafrec.crawl.visit import Visit
from foafrec.crawl.workers.channel import pickled
from foafrec.crawl.workers.pool import WorkerPool
from foafrec.model.crawl import Signed
from foafrec.model.documents import Content, Recommendation, Verdict
from foafrec.model.keys import Check, Key
from foafrec.model.people import Mention
from foafrec.web.revalidation import Version


def url_of(person):
    return f"http://127.0.8.{person % 200 + 1}/people/{person}.ttl"


def mention(person):
    return Mention(f"Person {person}", (f"person{person}@example.org",), links=(url_of(person),))


def made_up(plan, size):
    url, me = plan.url, int(Path(plan.url).stem)
    chance = random.Random(me)
    others = [(2 * me + 1) % size, (2 * me + 2) % size, *chance.sample(range(size), 8)]
    people = tuple(map(mention, others))
    said = tuple(Recommendation("urn:example:tea", Opinion(0.5, 0.25, 0.25), person) for person in people)
    fingerprint, subkey = chance.randbytes(20).hex().upper(), chance.randbytes(8).hex().upper()
    author = mention(me)
    key = Key(fingerprint, bytes(800), (fingerprint[-16:], subkey), author.name, author.mailboxes)
    reading = Reading(
        Signed(url, "text/turtle", bytes(300), bytes(4096)),
        Check(Verdict.VALID, "", key, True, 1e9),
        Content(author, people, said),
        dict.fromkeys(map(url_of, others), 0.5),
        (),
        11,
    )
    version = Version(url, url, '"0123abcd"', "Mon, 05 Jan 2026 09:00:00 GMT", fingerprint[:32])
    return Visit(plan, url, reading, versions=Versions(version, (version,), (version,)).dumps())


def processor_time(who):
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def measure(size, path):
    making_up = 0.0

    async def visit(_pool, plan):
        nonlocal making_up
        await asyncio.sleep(0)
        started = time.process_time()
        message = pickled(made_up(plan, size))
        making_up += time.process_time() - started
        return pickle.loads(message)

    WorkerPool.visit = visit
    gc.set_threshold(50_000)  # as the command does
    with Store(path, Settings(jobs=1, max_documents=size)) as store:
        started = time.process_time()
        assert crawl(store, url_of(0)).verdicts == {Verdict.VALID: size}
        seconds = time.process_time() - started - making_up
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    before = processor_time(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "foafrec", "crawl", "-q", "--offline", "--db", path], check=True)
    idle = processor_time(resource.RUSAGE_CHILDREN) - before
    print(
        f"{size:,} documents: {size / seconds:,.0f} a CPU second, {memory:.0f} MiB of memory, "
        f"{path.stat().st_size / size / 1024:.1f} KiB each on disk; {idle:.2f} CPU s with nothing due"
    )


if __name__ == "__main__":
    for size in sorted(map(int, sys.argv[1:])) or [30_000]:
        with tempfile.TemporaryDirectory() as folder:
            measure(size, Path(folder, "store.db"))
