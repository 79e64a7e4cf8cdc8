"""Time commands on a large made store: `python benchmarks/exchange/run.py FOLDER [DOCUMENTS] [JOB...]`.

Each document describes its author and one work, and recommends five people. The store is filled directly,
with no signing or crawling, and is kept in FOLDER for the next run.
"""

import os
import random
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from foafrec.exchange.sparql import PREFIXES
from foafrec.model.documents import Copy
from foafrec.model.keys import Key
from foafrec.sources.rdf.extract import RdfDocument
from foafrec.sources.rdf.read import parse
from foafrec.store import Store
from foafrec.store.copies import CopyWriter
from foafrec.store.keys import save_key

SUBJECT = "urn:example:tea"
WORKS = "SELECT DISTINCT ?name ?title { [] rank:name ?name ; rank:person/^foaf:maker/dct:title ?title }"
JOBS = {
    "first": ["query", "ASK {}"],  # which brings the cache up to date
    "titles": ["query", "SELECT (count(*) AS ?n) { ?work dct:title ?title ; foaf:maker/foaf:name ?name }"],
    "top-five": ["query", WORKS, "--subject", SUBJECT, "--top", "5"],
    "every-triple": ["query", "SELECT ?p (count(*) AS ?n) { ?s ?p ?o } GROUP BY ?p"],
    "nquads": ["export", "--format", "nquads"],
    "graphml": ["export", "--format", "graphml", "--subject", SUBJECT],
    "csv": ["export", "--format", "csv", "--subject", SUBJECT],
    "report": ["report", "--subject", SUBJECT, "-o", os.devnull],
    "keys": ["keys"],
    "changes": ["changes"],
}


def url_of(person: int) -> str:
    return f"http://p{person}.example/foaf.ttl"


def document(person: int, friends: list[int]) -> bytes:
    def who(number: int) -> str:
        return f'a foaf:Person ; foaf:name "Person {number}" ; foaf:mbox <mailto:p{number}@example.org>'

    lines = [f"@prefix {name}: <{PREFIXES[name]}> ." for name in ("rec", "foaf", "rdfs", "dct")]
    lines.append(f"<> foaf:maker <#me> . <#me> {who(person)} .")
    lines.append(f'<#work> dct:title "Work {person}" ; foaf:maker <#me> .')
    lines += [
        f"[] a rec:Recommendation ; rec:field <{SUBJECT}> ; rec:belief 0.{5 + friend % 5} ;"
        f" rec:expert [ {who(friend)} ; rdfs:seeAlso <{url_of(friend)}> ] ."
        for friend in friends
    ]
    return "\n".join(lines).encode()


def made_store(folder: Path, size: int) -> Path:
    if not (path := folder / f"exchange-{size}.db").exists():
        folder.mkdir(parents=True, exist_ok=True)
        save_documents(path, range(size), size, random.Random(0))
    return path


def save_documents(path: Path, people: Iterable[int], size: int, chance: random.Random) -> None:
    with Store(path) as store, store.transaction() as db:
        writer = CopyWriter(store)
        db.execute("INSERT OR IGNORE INTO seeds (url) VALUES (?)", (url_of(0),))
        for person in people:
            url, body = url_of(person), document(person, chance.sample(range(size), 5))
            key = Key(f"{person:040X}", b"", mailboxes=(f"p{person}@example.org",))
            content = RdfDocument(parse(body, url, "text/turtle", store.settings).triples, url).content(key)
            save_key(store, key)
            writer.save(Copy(url, key.fingerprint, 0, content, body, b"unchecked", "text/turtle"))


def measure(name: str, arguments: list[str]) -> None:
    with TemporaryFile() as messages:
        command = [sys.executable, "-m", "foafrec", *arguments]
        _, status, used = os.wait4(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages).pid, 0
        )
        if status:
            messages.seek(0)
            sys.exit(f"{name} failed: {messages.read().decode()}")
    print(f"{used.ru_utime + used.ru_stime:6.2f} s {used.ru_maxrss / 1024:5.0f} MB  {name}", flush=True)


def main(folder: str, size: str = "30000", *jobs: str) -> None:
    path = made_store(Path(folder), int(size))
    for job in jobs or JOBS:
        measure(job, ["--db", str(path), *JOBS[job]])


if __name__ == "__main__":
    main(*sys.argv[1:])
