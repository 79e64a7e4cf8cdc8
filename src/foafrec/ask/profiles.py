"""One person across all subjects, as one viewer sees them."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from math import log
from typing import Any, NamedTuple
from zlib import crc32

import networkx as nx

from foafrec.ask import warnings
from foafrec.ask.authors import handles, is_favourable, own_details, own_documents, own_opinions, targets
from foafrec.ask.context import Context
from foafrec.ask.inquiry import Inquiry
from foafrec.ask.ranks import ByNode, SharedRanks
from foafrec.ask.results import Expert, SubjectResultJson, Unheard, subject_result_json
from foafrec.errors import NotFound
from foafrec.identity import lookup
from foafrec.identity.opinions import is_thing
from foafrec.identity.uncounted import UncountedOpinions
from foafrec.logic import Opinion
from foafrec.model.derivations import Ranked
from foafrec.model.documents import SourceKind
from foafrec.model.facts import StoredOpinion
from foafrec.model.people import Person
from foafrec.model.subjects import ANY_SUBJECT, Subject
from foafrec.store.statements import comment_on
from foafrec.store.tables import imported_tables
from foafrec.store.usage import subjects_in
from foafrec.subjects import label_of, relevance


class Statement(NamedTuple):
    """One opinion, as its author gave it."""

    subject: Subject
    opinion: Opinion
    date: float | None
    comment: str
    referral: bool
    private: bool
    about: str
    """The thing that was rated, if the opinion is not of the person directly."""
    imported: bool = False
    """Whether it comes from a table or repository, so that its author did not sign it."""


class Contact(NamedTuple):
    """Someone else, with the opinions that they hold of the person, or that the person holds of them."""

    person: Person
    opinions: tuple[Statement, ...]


class Profile(NamedTuple):
    viewer: Person
    person: Person
    method: str
    homepage: str
    subjects: tuple[tuple[Subject, Expert], ...]
    """The best result first."""
    recommended_by: tuple[Contact, ...]
    """Those whom the viewer hears in some subject, and who hold at least one favourable opinion."""
    criticised_by: tuple[Contact, ...]
    strangers: int
    """How many others recommend them."""
    recommends: tuple[Contact, ...]
    criticises: tuple[Contact, ...]
    rates: tuple[Contact, ...]
    """The things that have no maker."""
    unreturned: tuple[Person, ...]
    """In the viewer's own profile: those who recommend them, and of whom they have given no opinion."""
    introduction: tuple[Person, ...]
    blocked: bool
    unheard: tuple[Unheard, ...]

    def records(self) -> list[SubjectResultJson]:
        """The `subjects` of `--json`."""
        return [subject_result_json(*row) for row in self.subjects]


Place = tuple[Inquiry, str]
"""A subject's network, and someone's node in it."""


class Profiles:
    """Profiles of any number of people, for one viewer. Use it in a transaction.

    A subject is evaluated when the first profile needs it, and only once.
    """

    def __init__(self, context: Context, viewer: str | None = None) -> None:
        self._context, self._store = context, context.store
        if not viewer and context.facts.has_tables and not context.user_if_known:
            tables = _tables(context)
            viewer = tables[0] if len(tables) == 1 else None
        self._general = general = Inquiry(self._store, ANY_SUBJECT, viewer, context=context)
        self.viewer, self._as = general.viewer, general.walk.viewer
        self._inquiries = {ANY_SUBJECT: general}
        self._near = subjects_in(self._store, _heard_documents(general))
        """Those of the viewer, and of the people whom they hear in every subject."""
        self._opinions_of = cache(UncountedOpinions(general.opinions).opinions_of)
        self._label = cache(partial(label_of, self._store))
        self._counting_in = cache(self._find_counting_in)
        self._networks = cache(self._find_networks)
        self._places = cache(self._find_places)
        self._results, self._ranks = cache(self._evaluate), SharedRanks(context.executor)

    def inquiry(self, subject: str) -> Inquiry:
        """That of the subject with this URI."""
        if subject not in self._inquiries:
            self._inquiries[subject] = Inquiry(self._store, subject, self._as, context=self._context)
        return self._inquiries[subject]

    def inquiries(self) -> list[Inquiry]:
        """One for each subject that ranks somebody, and is used by someone whom the viewer hears."""
        subjects = sorted(self._near)
        for subject in subjects:
            used = subjects_in(self._store, _heard_documents(self.inquiry(subject)))
            subjects += filter(self._may_reach, sorted(used.difference(subjects)))
        return [inquiry for inquiry in map(self.inquiry, subjects) if self._results(inquiry)]

    def person(self, node: str) -> Person:
        """The one person behind a key, an identifier, or any subject's node."""
        network, node = self._home(node)
        return network.person(node)

    def identifiers(self, node: str) -> list[str]:
        """All by which the viewer knows this person. There are none for someone whom they have not met."""
        names = []
        for network, its in self._places(node):
            key, people = network.people.key(its), network.people
            names += [its, *(x for x in people.best_vouched_names(key) if (x, key) not in people.apart)]
        return list(dict.fromkeys(names))

    def find(self, text: str) -> str:
        """The ID of whomever `text` means. Those whom the viewer has met come before strangers."""
        return self._context.only(text, met) if (met := self.met_as(text)) else self._context.find(text)

    def met_as(self, text: str) -> set[str]:
        """The IDs of those who best answer to `text`, among the people whom the viewer has met."""
        directory = self._general.walk.directory
        if (identifier := lookup.identifier_typed(directory, text)) and self._places(identifier):
            return {self.person(identifier).id}
        met = [self.person(x) for x in sorted(self._context.candidates(text, directory)) if self._places(x)]
        return lookup.best_named(text, {person.id: person.name for person in met})

    def of(self, node: str) -> Profile:
        """The profile of someone who is given as for `person`."""
        places, (home, node) = self._places(node), self._home(node)
        is_viewer = node == self.viewer.id
        received, strangers = self._received(places or [(home, node)])
        given = self._given(places, home, node)
        recommended_by, criticised_by = _by_sign(received)
        recommends, criticises = _by_sign([x for x in given if not is_thing(x.person.id)])

        own = (home, node) if home.walk.directory.facts.keys[node] else _with_firm_key(places)
        urls = [x.url for x in own_documents(*own) if x.kind == SourceKind.SIGNED] if own else []
        person = home.person(node)._replace(url=next(iter(urls), ""))
        rated = {x.person.id for x in given}
        last_first = [] if is_viewer else sorted(places, key=lambda x: x[0].subject.uri, reverse=True)
        ranked = [(x.subject, row) for x, its in last_first if (row := self._results(x).get(its))]
        return Profile(
            self.viewer,
            person,
            self._context.settings.method,
            next(iter(own_details(*own).homepages if own else ()), ""),
            tuple(
                (subject, Expert(rank, person, result))
                for subject, (rank, result) in sorted(ranked, key=best_first)
            ),
            recommended_by,
            criticised_by,
            strangers,
            recommends,
            criticises,
            tuple(x for x in given if is_thing(x.person.id)),
            tuple(x.person for x in recommended_by if is_viewer and x.person.id not in rated),
            (person,) if is_viewer else introduction(places, person, self._results),
            home.people.key(node) in home.walk.directory.blocked,
            warnings.unheard(home, {node}),
        )

    def _find_counting_in(self, subject: str) -> set[str]:
        shared, own = relevance(self._store, subject, near=self._own_documents)
        return {subject}.union(shared, *own.values())

    @cached_property
    def _own_documents(self) -> list[int]:
        return [document.id for document in own_documents(self._general, self.viewer.id)]

    def _may_reach(self, subject: str) -> bool:
        """If not, only strangers use the subject, and they cannot make a question slow by adding more."""
        return subject in self._near or not self._near.isdisjoint(self._counting_in(subject))

    def _find_networks(self, handle: str) -> list[Inquiry]:
        """Those in which an opinion of this key or identifier may count."""
        stated = {stored.subject for _, stored in self._opinions_of(handle)}
        related = map(self._counting_in, filter(self._may_reach, stated))
        subjects = {
            subject
            for subject in (self._near.union(stated, *related) if stated else ())
            if subject in stated or ANY_SUBJECT in stated or not stated.isdisjoint(self._counting_in(subject))
        }
        reached = list(filter(self._may_reach, sorted(subjects - {ANY_SUBJECT})))
        self._ranks.expect(map(self.inquiry, reached), len(reached))
        return [self._general, *map(self.inquiry, reached)]

    def _find_places(self, handle: str) -> list[Place]:
        """Where the viewer meets someone, who may go by a key in one subject and a mailbox in another."""
        met = _met(self._networks(handle), [handle])
        if not met:
            return []
        network, node = met[0]
        names, has_key = (
            handles(network, node),
            network.walk.directory.facts.signed_by[network.people.key(node)],
        )
        networks = dict.fromkeys(x for name in names for x in self._networks(name))
        # Another key that goes by the same mailbox is a rival, and not the same person.
        return [(x, its) for x, its in _met(networks, names) if its in names or not has_key]

    def _home(self, handle: str) -> Place:
        return next(iter(self._places(handle)), (self._general, handle))

    def _evaluate(self, inquiry: Inquiry) -> ByNode:
        """There are no results in a subject that only strangers use."""
        uri, facts = inquiry.subject.uri, inquiry.walk.directory.facts
        if uri not in self._near and not facts.has_opinions(_heard_documents(inquiry), [uri]):
            return {}
        return self._ranks.of(inquiry)

    def _received(self, places: Sequence[Place]) -> tuple[list[Contact], int]:
        """The opinions of those who are heard, most trusted first, and how many strangers recommend them."""
        home, nodes = places[0][0], {name for x, node in places for name in (node, x.people.key(node))}
        found = {x[:2]: (author, x) for node in sorted(nodes) for author, x in self._opinions_of(node)}
        by_subject = {network.subject.uri: network for network, _ in places}
        heard, strangers = [], set()
        for author, stored in found.values():
            if (
                author in nodes
                or author in home.walk.directory.blocked
                or home.walk.selector.is_too_old(stored)
            ):
                continue
            network = by_subject.get(stored.subject, home)
            if author not in network.walk.heard:
                network = next((x for x in self._networks(author) if author in x.walk.heard), network)
            if author not in network.walk.heard:
                if is_favourable(stored.opinion) and not nodes.isdisjoint(targets(home, stored)):
                    strangers.add(author)
            elif any(x.id == stored.document for x in network.walk.documents[author]):
                person = self._named(network, network.people.node(author))
                if person.id not in nodes and not nodes.isdisjoint(targets(network, stored)):
                    heard.append((-network.walk.trust[author], person, stored))
        return self._contacts(x[1:] for x in sorted(heard, key=lambda x: x[:2])), len(strangers)

    def _given(self, places: Sequence[Place], home: Inquiry, node: str) -> list[Contact]:
        """The person's own opinions, by name."""
        network, node = next(((x, its) for x, its in places if own_documents(x, its)), (home, node))
        said = (x for x in own_opinions(network, node) if not network.walk.selector.is_too_old(x[1]))
        given = [(self._as_named_in(stored, network, target), stored) for target, stored in said]
        return self._contacts(sorted(given, key=lambda x: (x[0].name.casefold(), x[0].id)))

    def _named(self, network: Inquiry, node: str) -> Person:
        """A key is the same person in every subject, which saves looking in the others."""
        settled = is_thing(node) or network.walk.directory.facts.keys[node]
        return network.person(node) if settled else self.person(node)

    def _as_named_in(self, stored: StoredOpinion, network: Inquiry, node: str) -> Person:
        """Someone unmet and keyless has the name that the opinion gives, not one that a stranger does."""
        person, facts = self._named(network, node), network.walk.directory.facts
        if stored.about or not stored.person or facts.keys[node] or self._places(node):
            return person
        return person._replace(name=facts.mentions[stored.person].name or person.name)

    def _contacts(self, opinions: Iterable[tuple[Person, StoredOpinion]]) -> list[Contact]:
        """Each person once, in the order in which they first come."""
        by_id: dict[str, tuple[Person, list[StoredOpinion]]] = {}
        for person, stored in opinions:
            by_id.setdefault(person.id, (person, []))[1].append(stored)
        return [self._contact(*row) for row in by_id.values()]

    def _contact(self, person: Person, opinions: Iterable[StoredOpinion]) -> Contact:
        documents = self._general.walk.directory.facts.documents
        statements = [
            Statement(
                Subject(stored.subject, self._label(stored.subject)),
                stored.opinion,
                stored.date,
                comment_on(self._store, stored),
                stored.referral,
                private=(x := documents[stored.document]) is not None and x.kind == SourceKind.PRIVATE,
                about=stored.about or "",
                imported=x is not None and x.kind not in (SourceKind.SIGNED, SourceKind.PRIVATE),
            )
            for stored in opinions
        ]
        statements.sort(key=lambda x: (x.subject.label.casefold(), not x.private, x.referral, x.about))
        return Contact(person, tuple(statements))


def introduction(
    places: Sequence[Place], person: Person, results: Callable[[Inquiry], ByNode]
) -> tuple[Person, ...]:
    """The strongest chain in any one subject."""
    chains = [(*found, x) for x, node in places if (found := _strongest_chain(x, node, results(x)))]
    if not chains:
        return ()
    _, chain, network = min(chains, key=lambda x: x[0])
    authors = network.walk.endorsements.authors
    nodes = dict.fromkeys(network.people.node(authors.get(node, node)) for node in chain[:-1])
    return (*map(network.person, nodes), person)


def _strongest_chain(network: Inquiry, end: str, results: ByNode) -> tuple[float, list[str]] | None:
    """Its cost and nodes. It has only favourable opinions, and passes nobody who is distrusted."""

    def cost(_: str, node: str, edge: dict[str, Any]) -> float | None:
        referral, opinion = edge.get("referral"), edge["opinion"]
        if node == end:
            opinion = opinion or referral
        elif referral:
            opinion = referral
        elif node in results and not is_favourable(results[node][1].opinion):
            return None
        # Equal chains are told apart by length, then by who is on them, and never by the order of the edges.
        tie_break = 1e-9 + 1e-21 * crc32(node.encode())
        return tie_break - log(opinion.belief) if is_favourable(opinion) else None

    try:
        return nx.bidirectional_dijkstra(network.graph, network.viewer.id, end, weight=cost)
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return None


def profiles_with(context: Context, person: str) -> Profiles:
    """The user's, unless they have not met this person and an imported table has."""
    own = Profiles(context) if context.user_if_known else None
    if own and (not context.facts.has_tables or own.met_as(person)):
        return own
    tables = [x for x in (Profiles(context, table) for table in _tables(context)) if x.met_as(person)]
    if len(tables) > 1:
        choices = " or ".join(f"--as {shlex.quote(x.viewer.id)}" for x in tables)
        raise NotFound(f'Several tables have "{person}". Choose one with {choices}.')
    return tables[0] if tables else own or Profiles(context)


def _tables(context: Context) -> list[str]:
    return [SourceKind.TABLE.url(table.name) for table in imported_tables(context.store)]


def _heard_documents(network: Inquiry) -> list[int]:
    return [document.id for documents in network.walk.documents.values() for document in documents]


def _with_firm_key(places: Sequence[Place]) -> Place | None:
    """Where someone has their best-vouched key, unless a more trusted author rates them in public without it.

    Otherwise anyone who is faintly heard could give a home page to a person who publishes nothing.
    """
    vouched = [
        (bindings[0].trust, (network, node))
        for network, node in places
        if (bindings := network.walk.bindings.by_key.get(network.people.key(node)))
    ]
    trust, place = max(vouched, key=lambda x: x[0], default=(0.0, None))
    for network, node in places if place else ():
        walk, private = network.walk, {document.id for document in network.walk.private}
        for author in network.graph.pred[node]:
            held = network.opinions.held(author, node)
            keyless = held and not held.rated.vouched and held.stored.document not in private
            if keyless and walk.trust.get(network.people.key(author), 0.0) > trust:
                return None
    return place


def _met(networks: Iterable[Inquiry], names: Sequence[str]) -> list[Place]:
    """The node of the first of these handles that each network has, by the trust in its best recommender."""
    found = []
    for network in networks:
        walk, people = network.walk, network.people
        for node in filter(None, map(people.find, names)):
            if node in network.graph:
                trust = 2.0 if node == network.viewer.id else walk.first_recommender.get(node, (0.0,))[0]
                found.append(((-trust, node not in walk.heard), network, node))
                break
    return [(network, node) for _, network, node in sorted(found, key=lambda x: x[0])]


def best_first(row: tuple[Subject, tuple[int, Ranked]]) -> tuple[float, str]:
    subject, (_, result) = row
    return -result.opinion.expectation, subject.label


def _by_sign(contacts: Sequence[Contact]) -> tuple[tuple[Contact, ...], tuple[Contact, ...]]:
    """Those with a favourable opinion, and the rest."""
    favourable = {x.person for x in contacts if any(is_favourable(said.opinion) for said in x.opinions)}
    return (
        tuple(x for x in contacts if x.person in favourable),
        tuple(x for x in contacts if x.person not in favourable),
    )
