"""The prefixes that a CURIE may use."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from urllib.parse import urljoin

from foafrec.model.subjects import Authority
from foafrec.store import Store
from foafrec.store.copies import bodies
from foafrec.store.labels import namespaces_of
from foafrec.subjects.proximity import copies_by_distance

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
    """A prefix means what the user's own files say, else what it is well known for, else what others say."""

    def __init__(self, store: Store, near: Collection[int]) -> None:
        self._store, self._near = store, near

    def namespaces(self, prefix: str) -> tuple[set[str], bool]:
        """What `prefix` may stand for, and whether that rests on more than a stranger's word."""
        stored = namespaces_of(self._store, prefix)
        own = {namespace for namespace, authority in stored if authority == Authority.ADDED}
        own |= {namespace for name, namespace in self._in_own_documents if name == prefix}
        if own or prefix in _WELL_KNOWN:
            return own or {_WELL_KNOWN[prefix]}, True
        return {namespace for namespace, _ in stored}, False

    @cached_property
    def _in_own_documents(self) -> set[tuple[str, str]]:
        own = bodies(self._store, next(copies_by_distance(self._store, self._near), ()))
        return {pair for url, _, body in own for pair in declared_prefixes(body, url)}
