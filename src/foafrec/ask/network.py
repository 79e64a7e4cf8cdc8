"""One subject's network, as one viewer sees it: what rankings, explanations and warnings are made from."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import networkx as nx

from foafrec.ask.context import Context
from foafrec.ask.standpoint import find_standpoint
from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import OpinionSelector, is_thing
from foafrec.identity.people import Person
from foafrec.identity.unheard import Diagnosis, diagnose
from foafrec.model.people import HASHED
from foafrec.ranking import Evaluation
from foafrec.subjects import relevance


class SubjectNetwork:
    """Build it in a transaction."""

    def __init__(self, context: Context, subject: str, viewer: str | None) -> None:
        context, author, self.subject, near = find_standpoint(context, subject, viewer)
        self.context, self.store, self.settings = context, context.store, context.settings
        routes = relevance(self.store, self.subject.uri, near=near)
        selector = OpinionSelector(context.directory, self.subject.uri, routes, self.settings.mapping_rule)
        self.walk, changes = context.walk(author, selector)
        self.opinions = OpinionGraph(self.walk, changes.heirs)
        self.people = self.opinions.people
        self.viewer = self.person(self.opinions.viewer)

    @property
    def graph(self) -> "nx.DiGraph[str]":
        """Nodes are people's IDs, and `<IRI>` for things. Each edge has an `opinion`."""
        return self.opinions.graph

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.evaluation_by(self.settings.method)

    def evaluation_by(self, method: str) -> Evaluation:
        return Evaluation(self.graph, self.viewer.id, method=method, base_rate=self.settings.base_rate)

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnose(self.people)

    def load_names(self, nodes: Iterable[str]) -> None:
        """Call it before `person` is called for many nodes."""
        facts, nodes = self.context.snapshot, list(nodes)
        facts.signed_by.load(nodes)
        facts.keys.load(node for node in nodes if not facts.signed_by[node])

    def person(self, node: Hashable) -> Person:
        """Who a node is. A named recommendation is called after its author."""
        node, walk = str(node), self.walk
        if walk.endorsements.named(node):
            author = self.person(self.people.node(walk.endorsements.authors[node]))
            return Person(node, f"{author.name}'s recommendation", node[1:-1])
        # A viewer who has published nothing hears nobody, so only strangers can name them.
        nameless = node == walk.viewer and not walk.documents[node]
        met = is_thing(node) or (self.people.was_met(node) and not nameless)
        person = self.people.person(node) if met else self.context.described(node)
        unnamed = person.name == node and node.startswith(HASHED)
        return person._replace(name=self.context.mailbox(node)) if unnamed else person
