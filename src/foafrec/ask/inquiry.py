"""One subject's network, evaluated from one viewer's context."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import networkx as nx

from foafrec.ask import explanations, warnings
from foafrec.ask.context import Context, met_as
from foafrec.ask.results import Expert, Experts, Explained
from foafrec.identity import lookup
from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import OpinionSelector, is_thing
from foafrec.identity.people import Person
from foafrec.identity.unheard import Gap, gaps
from foafrec.identity.walk import Walk
from foafrec.model.derivations import Ranked
from foafrec.model.people import HASHED, as_fingerprint
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.ranking import Evaluation
from foafrec.store import Store
from foafrec.store.statements import load_statements
from foafrec.subjects import find_subject, relevance


class Inquiry:
    """Loads the subject's opinions once, for any number of questions. The store must stay open meanwhile.

    The calculus, the mapping rule and the base rate come from the store's settings. With `private=False`
    the user's private opinions are left out, for results that others will see. Inquiries into several
    subjects may share one `context`, which then settles that.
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
        self.store = store
        with store.transaction(write=False):
            self.context = context or Context(store, private=private)
            directory, speaker = self.context.directory, self.context.viewer(viewer)
            own = [*directory.signed_by.get(speaker, ()), *directory.tables_by.get(speaker, ())]
            self.subject = find_subject(
                store, subject, allow_new=True, near=[document.id for document in own]
            )
            routes = relevance(store, self.subject.uri)
            statements = load_statements(store, {ANY_SUBJECT}.union(routes.shared, *routes.own.values()))
            rule = store.settings.mapping_rule
            opinions = OpinionSelector(
                directory, statements, self.subject.uri, routes.shared, routes.own, rule
            )
            self.network = OpinionGraph(Walk.from_viewer(directory, opinions, speaker))
        self.viewer = self.person(self.network.viewer)

    @property
    def graph(self) -> "nx.DiGraph[str]":
        """Nodes are people's IDs, and `<IRI>` for things. Each edge has an `opinion`."""
        return self.network.graph

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.evaluation_by(self.store.settings.method)

    def evaluation_by(self, method: str) -> Evaluation:
        with self.store.transaction(write=False):
            return Evaluation(
                self.graph, self.viewer.id, method=method, base_rate=self.store.settings.base_rate
            )

    def person(self, node: Hashable) -> Person:
        """Who a node is. A named recommendation is called after its author."""
        node, walk = str(node), self.network.walk
        if is_thing(node) and (named := walk.endorsements.named(node)):
            author = self.person(self.network.people.node(walk.endorsements.author(named)))
            return Person(node, f"{author.name}'s recommendation", node[1:-1])
        # A viewer who has published nothing hears nobody, so only strangers can name them.
        nameless = node == walk.viewer and not walk.documents[node]
        met = is_thing(node) or (self.network.people.was_met(node) and not nameless)
        person = self.network.people.person(node) if met else self.context.described(node)
        unnamed = person.name == node and node.startswith(HASHED)
        return person._replace(name=self.context.mailbox(node)) if unnamed else person

    def experts(self, *, top: int = 20, include_distrusted: bool = False) -> Experts:
        """The best `top` people, or with 0 all of them."""
        with self.store.transaction(write=False):
            wanted = top + 1 if top else None
            ranking = self.evaluation.ranking(wanted)
            shown = ranking if include_distrusted else believed(ranking)
            if len(shown) < len(ranking) == wanted:
                shown = believed(self.evaluation.ranking())
            rows = enumerate(shown[: top or None], 1)
            return Experts(
                self.viewer,
                (self.subject,),
                self.store.settings.method,
                tuple(Expert(rank, self.person(result.person), result) for rank, result in rows),
                more=0 < top < len(shown),
                why_empty="" if shown else warnings.why_empty(self, len(ranking)),
                unheard=warnings.unheard(self),
                rivalries=warnings.rivalries(self.context, self.network.people),
            )

    @cached_property
    def gaps(self) -> list[Gap]:
        return gaps(self.network.people)

    def explain(self, person: str) -> Explained:
        """Why a person has their result, or has none."""
        return self.explain_node(self._node(person))

    def assess(self, thing: str) -> Explained:
        """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
        return self.explain_node(explanations.find_thing(self, thing))

    def explain_node(self, node: str, *, strangers: bool = True) -> Explained:
        """With `strangers=False`, the store is not searched for opinions that never reached the graph."""
        with self.store.transaction(write=False):
            return explanations.account(self, node, strangers=strangers)

    def _node(self, text: str) -> str:
        if text in self.graph:
            return text
        people, context = self.network.people, self.context
        identifier = lookup.identifier_typed(context.directory, text)
        if identifier and (node := people.find(identifier)):
            return node
        found = context.candidates(text)
        if not identifier:
            found |= {name for name, key in people.apart if key in found and key != as_fingerprint(text)}
        rated = {x for x in found if people.find(x) in self.graph}
        met = met_as(text, rated or found, people)
        return context.only(text, met) if met else context.find(text)


def believed(ranking: Iterable[Ranked]) -> list[Ranked]:
    """Without those who are more disbelieved than believed."""
    return [result for result in ranking if result.opinion.disbelief <= result.opinion.belief + 1e-12]
