"""Everyone's rank in each of many subjects. A rank takes the evaluation of its whole subject."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from foafrec.ask.network import SubjectNetwork
from foafrec.model.derivations import Ranked
from foafrec.ranking import rank_experts

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

ByNode = dict[str, tuple[int, Ranked]]
"""Each node's rank and result."""

_FEW = 8
"""So many subjects are evaluated sooner than another process starts."""


def ranks_in(network: SubjectNetwork) -> ByNode:
    return _by_node(network.evaluation.ranking())


class SharedRanks:
    """Shares the subjects with an executor. That starts from the first, so ask for the last first."""

    def __init__(self, executor: "Executor | None") -> None:
        self._executor = executor
        self._sent: dict[SubjectNetwork, Future[list[Ranked]]] = {}

    def expect(self, networks: Iterable[SubjectNetwork], count: int) -> None:
        """The ranks of so many may soon be wanted. Each is sent off while the next is built."""
        if not self._executor or count <= _FEW:
            return
        for network in networks:
            if network not in self._sent:
                table, settings = network.opinions.edges.table, network.settings
                with suppress(RuntimeError, OSError):  # a process was killed, or cannot start
                    self._sent[network] = self._executor.submit(
                        rank_experts,
                        table,
                        network.viewer.id,
                        method=settings.method,
                        base_rate=settings.base_rate,
                    )

    def of(self, network: SubjectNetwork) -> ByNode:
        """Evaluated here, if the executor has not begun it or has failed."""
        sent = self._sent.get(network)
        if not sent or sent.cancel() or sent.exception():
            return ranks_in(network)
        return _by_node(sent.result())


def _by_node(ranking: Iterable[Ranked]) -> ByNode:
    return {str(x.person): (rank, x) for rank, x in enumerate(ranking, 1)}
