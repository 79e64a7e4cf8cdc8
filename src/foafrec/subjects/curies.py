"""The prefixes that a CURIE may use."""

import re
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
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
        with suppress(ValueError):
            found.append((prefix, namespace if ":" in path else urljoin(url, path) + mark + fragment))
    return tuple(found)


class Prefixes:
    """A prefix means what the user's own files say, else what it does by custom, else what others say."""

    def __init__(self, db: sqlite3.Connection, near: Collection[int]) -> None:
        self._db, self._near = db, near

    def namespaces(self, prefix: str) -> tuple[set[str], bool]:
        """What `prefix` may stand for, and whether that rests on more than a stranger's word."""
        stored = self._db.execute(
            "SELECT namespace, authority FROM prefixes JOIN vocabularies ON id = vocabulary WHERE prefix = ?",
            (prefix,),
        ).fetchall()
        own = {namespace for namespace, authority in stored if authority == Authority.ADDED}
        own |= {namespace for name, namespace in self._in_own_documents if name == prefix}
        if own or prefix in _WELL_KNOWN:
            return own or {_WELL_KNOWN[prefix]}, True
        return {namespace for namespace, _ in stored}, False

    @cached_property
    def _in_own_documents(self) -> set[tuple[str, str]]:
        rows = self._db.execute(
            f"SELECT body, url FROM copies JOIN bodies ON copy = id WHERE id {AMONG}",
            (listed(next(circles(self._db, self._near), ())),),
        )
        return {pair for body, url in rows for pair in declared_prefixes(body, url)}
