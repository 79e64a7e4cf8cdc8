"""Getting an engine that holds what one query can see: from the cache if possible, or else in memory."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

import pyoxigraph as ox

from foafrec.ask.conditions import conditions_digest
from foafrec.exchange.cache import FAILURES, QueryCache, Validity
from foafrec.exchange.engine import Graph, PersonNode, add_graphs
from foafrec.exchange.reader import DatasetReader
from foafrec.exchange.sparql import PERSON
from foafrec.model.documents import SourceKind
from foafrec.store import Store
from foafrec.store.versions import cache_folder

T = TypeVar("T")

_log = logging.getLogger(__name__)
_GRAPH_VARIABLE = re.compile(r"graph\s*[?$#]", re.IGNORECASE)


class Loader(NamedTuple):
    """Use it in a transaction."""

    store: Store
    viewer: str | None
    sparql: str
    properties: set[str] | None
    """Those that the query can match. None for any."""
    ranking_graph: Callable[[Iterable[PersonNode]], Graph] | None

    def with_cache(self, job: Callable[[DatasetReader], T]) -> T | None:
        """None if the cache cannot be used. One that was current, and fails, is made again."""
        cache = QueryCache(cache_folder(self.store))
        for is_last_try in (False, True):
            try:
                if not cache.is_current(conditions := self._conditions(), self._imports):
                    is_last_try = True
                    cache.update(conditions, self._imports, self._graphs)
                ranking = self.ranking_graph and self.ranking_graph(
                    cache.person_nodes() if self._joins else ()
                )
                return job(cache.reader(ranking))
            except FAILURES as error:
                _log.info("The query cache %s could not be used: %s", cache.folder, error)
                cache.discard()
                if is_last_try:
                    break
        return None

    def in_memory(self) -> ox.Store:
        engine, nodes = ox.Store(), list[PersonNode]()
        note = (lambda _, people: nodes.extend(people)) if self._joins else None
        add_graphs(engine, self._graphs({})[0], note, named=self._names_graphs, properties=self.properties)
        if self.ranking_graph:
            add_graphs(
                engine, [self.ranking_graph(nodes)], named=self._names_graphs, properties=self.properties
            )
        return engine

    @property
    def _joins(self) -> bool:
        return bool(self.ranking_graph) and (self.properties is None or PERSON in self.properties)

    @property
    def _names_graphs(self) -> bool:
        return bool(re.search("graph|from", self.sparql, re.IGNORECASE))

    @property
    def _imports(self) -> list[str]:
        """The kinds of import that the query can mean. A large one takes seconds to load."""
        if not self._names_graphs:
            return []
        means_git = SourceKind.GIT.url("") in self.sparql or _GRAPH_VARIABLE.search(self.sparql)
        return [SourceKind.TABLE, SourceKind.GIT] if means_git else [SourceKind.TABLE]

    def _conditions(self) -> str:
        """A digest of all that `_graphs` depends on, apart from the time. It is quick to work out."""
        # Another program that writes to the store leaves its revision alone.
        written = self.store.revision, self.store.path.stat().st_mtime_ns
        return conditions_digest(self.store, [self.viewer], written)

    def _graphs(self, held: Mapping[str, str]) -> tuple[list[Graph], Validity]:
        from foafrec.exchange.contents import queried_graphs  # slow to import

        return queried_graphs(self.store, self.viewer, self._imports, held)
