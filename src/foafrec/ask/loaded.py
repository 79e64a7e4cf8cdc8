"""A copy of a store in memory, and the work that its questions share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from foafrec.ask.decisions import load_decisions
from foafrec.ask.facts import StoreFacts
from foafrec.identity.directory import Directory
from foafrec.store import Store
from foafrec.store.facts import validity_period
from foafrec.store.frozen import FrozenStore

if TYPE_CHECKING:
    from foafrec.identity.graph import OpinionGraph

_QUESTIONS_PER_READING = 1000
_GRAPHS_KEPT = 8


class LoadedStore(FrozenStore):
    """Each fact is read only once, and a subject's graph passes from one viewer to the next."""

    def __init__(self, store: Store, *, private: bool) -> None:
        super().__init__(store, private=private)
        self.path = store.path.absolute()
        self._decisions = load_decisions(self, private=private)
        self._facts, self._asked = StoreFacts(self), 0
        self._directory: Directory | None = None
        self._period = 0.0, 0.0  # in which the directory holds
        self.spare_graphs: dict[str, OpinionGraph] = {}
        """By subject, the last used last. A question takes out those that it uses."""

    def for_question(self, now: float) -> tuple[StoreFacts, Directory]:
        """They start afresh now and then, since they also keep every name that was looked up in vain."""
        self._asked += 1
        if self._asked % _QUESTIONS_PER_READING == 0:
            self._facts, self._directory = StoreFacts(self), None
        start, end = self._period
        if not (self._directory and start <= now < end):
            self._directory = Directory(self._facts, self._decisions, now)
            self._period = validity_period(self, now)
        return self._facts, self._directory

    def keep(self, graphs: Mapping[str, "OpinionGraph"]) -> None:
        """Those of a question that has been answered."""
        self.spare_graphs |= graphs
        for subject in list(self.spare_graphs)[:-_GRAPHS_KEPT]:
            del self.spare_graphs[subject]
