"""The prefixes that a CURIE may use."""

import re
import sqlite3
from collections.abc import Collection, Iterator
from urllib.parse import urljoin

from foafrec.model.subjects import Authority
from foafrec.store.subjects import AMONG, listed
from foafrec.subjects.circles import circles

_WELL_KNOWN = {
    "rec": "https://w3id.org/foafrec/ns#",
    "wd": "http://www.wikidata.org/entity/",
    "dbr": "http://dbpedia.org/resource/",
    "dbpedia": "http://dbpedia.org/resource/",
    "dbc": "http://dbpedia.org/resource/Category:",
    "lcsh": "http://id.loc.gov/authorities/subjects/",
}
_DECLARATION = re.compile(r"""(?:prefix\s+|xmlns:)([\w.-]+)\s*[:=]\s*[<"']([^\s<>"']*)[>"']""", re.IGNORECASE)
_HEAD_BYTES = 64 * 1024


def declared_prefixes(body: bytes, url: str) -> tuple[tuple[str, str], ...]:
    """The prefixes at the head of a Turtle or XML document, which parsing it does not keep."""
    found = []
    for prefix, namespace in _DECLARATION.findall(body[:_HEAD_BYTES].decode(errors="replace")):
        path, mark, fragment = namespace.partition("#")  # urljoin would drop a final "#"
        found.append(
            (prefix, namespace if ":" in path or "[" in path else urljoin(url, path) + mark + fragment)
        )
    return tuple(found)


def namespaces_of(
    db: sqlite3.Connection, prefix: str, near: Collection[int]
) -> Iterator[tuple[set[str], bool]]:
    """What `prefix` stands for to the user, then by custom, then to others; and whether it can be relied on."""
    stored = db.execute(
        "SELECT namespace, authority FROM prefixes JOIN vocabularies ON id = vocabulary WHERE prefix = ?",
        (prefix,),
    ).fetchall()
    own = {namespace for namespace, authority in stored if authority in (Authority.ADDED, Authority.LEARNED)}
    documents = db.execute(
        f"SELECT body, url FROM copies JOIN bodies ON copy = id WHERE id {AMONG}",
        (listed(next(circles(db, near), ())),),
    )
    own |= {space for row in documents for name, space in declared_prefixes(*row) if name == prefix}
    yield own, True
    yield ({_WELL_KNOWN[prefix]} if prefix in _WELL_KNOWN else set()), True
    yield {namespace for namespace, _ in stored}, False
