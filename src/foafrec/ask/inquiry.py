"""One subject's network, evaluated from one viewer's standpoint."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import networkx as nx

from foafrec.ask import explanations, remarks
from foafrec.ask.results import Expert, Experts, Explained
from foafrec.ask.standpoint import Standpoint, met_as, steady
from foafrec.identity import lookup
from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import Opinions, is_thing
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
    subjects may share one `standpoint`, which then settles that.
    """

    def __init__(
        self,
        store: Store,
        subject: str,
        viewer: str | None = None,
        *,
        private: bool = True,
        standpoint: Standpoint | None = None,
    ) -> None:
        self.store = store
        with steady(store):
            self.standpoint = standpoint or Standpoint(store, private=private)
            directory, speaker = self.standpoint.directory, self.standpoint.viewer(viewer)
            own = [*directory.signed_by.get(speaker, ()), *directory.tables_by.get(speaker, ())]
            self.subject = find_subject(
                store, subject, allow_new=True, near=[document.id for document in own]
            )
            routes = relevance(store, self.subject.uri)
            statements = load_statements(store, {ANY_SUBJECT}.union(routes.shared, *routes.own.values()))
            rule = store.settings.mapping_rule
            opinions = Opinions(directory, statements, self.subject.uri, routes.shared, routes.own, rule)
            self.drawn = OpinionGraph(Walk.from_viewer(directory, opinions, speaker))
        self.viewer = self.person(self.drawn.viewer)

    @property
    def graph(self) -> "nx.DiGraph[str]":
        """Nodes are people's IDs, and `<IRI>` for things. Each edge has an `opinion`."""
        return self.drawn.graph

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.evaluation_by(self.store.settings.method)

    def evaluation_by(self, method: str) -> Evaluation:
        with steady(self.store):
            return Evaluation(
                self.graph, self.viewer.id, method=method, base_rate=self.store.settings.base_rate
            )

    def person(self, node: Hashable) -> Person:
        """Who a node is. A named recommendation is called after its author."""
        node, walk = str(node), self.drawn.walk
        if is_thing(node) and (named := walk.endorsements.named(node)):
            author = self.person(self.drawn.people.node(walk.endorsements.author(named)))
            return Person(node, f"{author.name}'s recommendation", node[1:-1])
        # A viewer who has published nothing hears nobody, so only strangers can name them.
        nameless = node == walk.viewer and not walk.documents[node]
        met = is_thing(node) or (self.drawn.people.was_met(node) and not nameless)
        person = self.drawn.people.person(node) if met else self.standpoint.described(node)
        unnamed = person.name == node and node.startswith(HASHED)
        return person._replace(name=self.standpoint.mailbox(node)) if unnamed else person

    def experts(self, *, top: int = 20, include_distrusted: bool = False) -> Experts:
        """The best `top` people, or with 0 all of them."""
        with steady(self.store):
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
                why_empty="" if shown else remarks.why_empty(self, len(ranking)),
                unheard=remarks.unheard(self),
                rivalries=remarks.rivalries(self.standpoint, self.drawn.people),
            )

    @cached_property
    def gaps(self) -> list[Gap]:
        return gaps(self.drawn.people)

    def explain(self, person: str) -> Explained:
        """Why a person has their result, or has none."""
        return self.explain_node(self._node(person))

    def assess(self, thing: str) -> Explained:
        """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
        return self.explain_node(explanations.find_thing(self, thing))

    def explain_node(self, node: str, *, strangers: bool = True) -> Explained:
        """With `strangers=False`, the store is not searched for opinions that never reached the graph."""
        with steady(self.store):
            return explanations.account(self, node, strangers=strangers)

    def _node(self, text: str) -> str:
        if text in self.graph:
            return text
        people, standpoint = self.drawn.people, self.standpoint
        identifier = lookup.identifier_typed(standpoint.directory, text)
        if identifier and (node := people.find(identifier)):
            return node
        found = standpoint.candidates(text)
        if not identifier:
            found |= {name for name, key in people.apart if key in found and key != as_fingerprint(text)}
        rated = {x for x in found if people.find(x) in self.graph}
        met = met_as(text, rated or found, people)
        return standpoint.only(text, met) if met else standpoint.find(text)


def believed(ranking: Iterable[Ranked]) -> list[Ranked]:
    """Without those who are more disbelieved than believed."""
    return [result for result in ranking if result.opinion.disbelief <= result.opinion.belief + 1e-12]
