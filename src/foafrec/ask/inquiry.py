"""Questions about one subject, from one viewer."""

from collections.abc import Iterable

from foafrec.ask import explanations, warnings
from foafrec.ask.context import Context, met_as
from foafrec.ask.network import SubjectNetwork
from foafrec.ask.results import Expert, Experts, Explained
from foafrec.identity import lookup
from foafrec.model.derivations import Ranked
from foafrec.model.people import as_fingerprint
from foafrec.store import Store


class Inquiry(SubjectNetwork):
    """Loads the subject's opinions once, for any number of questions. The store must stay open meanwhile.

    With `private=False` the user's private opinions are left out, for results that others will see.
    Inquiries into several subjects may share one `context`, which then settles that.
    """

    def __init__(
        self,
        store: Store,
        subject: str,
        viewer: str | None = None,
        *,
        private: bool = True,
        context: Context | None = None,
    ) -> None:
        with store.transaction(write=False):
            super().__init__(context or Context.of(store, private=private), subject, viewer)

    def experts(self, *, top: int = 20, include_distrusted: bool = False) -> Experts:
        """The best `top` people, or with 0 all of them."""
        wanted = top + 1 if top else None
        ranking = self.evaluation.ranking(wanted)
        shown = ranking if include_distrusted else believed(ranking)
        if len(shown) < len(ranking) == wanted:
            shown = believed(self.evaluation.ranking())
        rows = shown[: top or None]
        with self.store.transaction(write=False):
            self.load_names(str(result.person) for result in rows)
            return Experts(
                self.viewer,
                (self.subject,),
                self.settings.method,
                tuple(
                    Expert(rank, self.person(result.person), result) for rank, result in enumerate(rows, 1)
                ),
                more=0 < top < len(shown),
                why_empty="" if shown else warnings.why_empty(self, len(ranking)),
                unheard=warnings.unheard(self),
                rivalries=warnings.rivalries(self),
            )

    def explain(self, person: str) -> Explained:
        """Why a person has their result, or has none."""
        with self.store.transaction(write=False):
            return self.explain_node(self._node(person))

    def assess(self, thing: str) -> Explained:
        """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
        return self.explain_node(explanations.find_thing(self.store, thing))

    def explain_node(self, node: str, *, strangers: bool = True) -> Explained:
        """With `strangers=False`, the store is not searched for opinions that never reached the graph."""
        with self.store.transaction(write=False):
            return explanations.explain(self, node, strangers=strangers)

    def _node(self, text: str) -> str:
        if text in self.graph:
            return text
        people, context, directory = self.people, self.context, self.walk.directory
        identifier = lookup.identifier_typed(directory, text)
        if identifier and (node := people.find(identifier)):
            return node
        if not identifier and (named := self._named(text)):
            return context.only(text, named)
        found = context.candidates(text, directory)
        if not identifier:
            found |= {name for name, key in people.apart if key in found and key != as_fingerprint(text)}
        rated = {x for x in found if people.find(x) in self.graph}
        met = met_as(text, rated or found, people)
        return context.only(text, met) if met else context.find(text)

    def _named(self, text: str) -> set[str]:
        """Those in the graph who best answer to this name, which spares a search of the whole store."""
        self.load_names(self.graph)
        names = ((node, self.people.person(node).name) for node in self.graph if self.people.was_met(node))
        return lookup.best_named(text, {node: name for node, name in names if lookup.is_named(text, name)})


def believed(ranking: Iterable[Ranked]) -> list[Ranked]:
    """Without those who are more disbelieved than believed."""
    return [result for result in ranking if result.opinion.disbelief <= result.opinion.belief + 1e-12]
