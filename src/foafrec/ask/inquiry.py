"""Questions about one subject, from one viewer."""

from collections.abc import Iterable
from itertools import islice

from foafrec.ask import explanations, warnings
from foafrec.ask.conflicts import Screen
from foafrec.ask.context import Context
from foafrec.ask.network import SubjectNetwork
from foafrec.ask.results import Expert, Experts, Explained, People
from foafrec.dates import When
from foafrec.model.derivations import Ranked
from foafrec.store import Store
from foafrec.store.outage import offline_since


class Inquiry(SubjectNetwork):
    """Loads the subject's opinions once, for any number of questions. The store must stay open meanwhile.

    With `private=False` the user's private opinions are left out, for results that others will see.
    Inquiries into several subjects may share one `context`, which then settles that, and `since`.
    """

    def __init__(
        self,
        store: Store,
        subject: str,
        viewer: str | None = None,
        *,
        private: bool = True,
        since: When | None = None,
        context: Context | None = None,
    ) -> None:
        with store.transaction(write=False):
            super().__init__(context or Context.of(store, private=private, since=since), subject, viewer)

    def experts(
        self,
        *,
        top: int = 20,
        include_distrusted: bool = False,
        exclude: People = (),
        conflicts_with: People = (),
    ) -> Experts:
        """The best `top` people, or with 0 all of them."""
        with self.store.transaction(write=False):
            return self.listed(Screen([self], exclude, conflicts_with), top, include_distrusted)

    def listed(self, screen: Screen, top: int, include_distrusted: bool) -> Experts:
        """The best of those whom the screen keeps. Call it in a transaction."""
        wanted = top + 1 if top else None
        ranking = self.evaluation.ranking(wanted)
        shown = best(ranking, screen, wanted, include_distrusted)
        if len(shown) < len(ranking) == wanted:
            shown = best(self.evaluation.ranking(), screen, wanted, include_distrusted)
        rows = shown[: top or None]
        self.load_names(str(result.person) for result in rows)
        answer = Experts(
            self.viewer,
            (self.subject,),
            self.settings.method,
            tuple(Expert(rank, self.person(result.person), result) for rank, result in enumerate(rows, 1)),
            more=0 < top < len(shown),
            why_empty="" if shown else warnings.why_empty(self, len(ranking)),
            unheard=warnings.unheard(self),
            rivalries=warnings.rivalries(self),
            offline_since=offline_since(self.store),
        )
        return screen.annotated(answer)

    def explain(self, person: str) -> Explained:
        """Why a person has their result, or has none."""
        with self.store.transaction(write=False):
            return self.explain_node(self.node(person))

    def assess(self, thing: str) -> Explained:
        """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
        return self.explain_node(explanations.find_thing(self.store, thing))

    def explain_node(self, node: str, *, strangers: bool = True) -> Explained:
        """With `strangers=False`, the store is not searched for opinions that never reached the graph."""
        with self.store.transaction(write=False):
            return explanations.explain(self, node, strangers=strangers)


def best(
    ranking: Iterable[Ranked], screen: Screen, most: int | None, include_distrusted: bool
) -> list[Ranked]:
    """The first so many who are to be listed."""
    return list(islice(screen.kept(ranking if include_distrusted else believed(ranking)), most))


def believed(ranking: Iterable[Ranked]) -> list[Ranked]:
    """Without those who are more disbelieved than believed."""
    return [result for result in ranking if result.opinion.disbelief <= result.opinion.belief + 1e-12]
