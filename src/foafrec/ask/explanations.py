"""Putting names, documents and reasons to the evaluator's explanation of one result."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from foafrec.ask import warnings
from foafrec.ask.context import file_url
from foafrec.ask.results import Explained, Omitted, Provenance
from foafrec.errors import NotFound
from foafrec.identity.omissions import Omissions
from foafrec.identity.opinions import is_thing, thing_node
from foafrec.model.addresses import document_url
from foafrec.model.derivations import Chain, Derivation, Explanation, Fusion
from foafrec.model.facts import StoredOpinion
from foafrec.model.subjects import Route, Subject
from foafrec.store.statements import comment_on, subjects_about, things_rated
from foafrec.subjects import label_of

if TYPE_CHECKING:
    from foafrec.ask.inquiry import Inquiry

MOST_OMITTED = 200


def account(inquiry: "Inquiry", node: str, *, strangers: bool) -> Explained:
    network, omissions = inquiry.network, Omissions(inquiry.network)
    evaluated = node in network.graph and node != network.viewer
    explanation = inquiry.evaluation.explain(node) if evaluated else Explanation(None)
    edges = _edges(explanation, node)
    sourcing = _Sourcing(inquiry)
    sources = {edge: source for edge in edges if (source := sourcing.of_edge(*edge))}
    omitted = [
        Omitted(inquiry.person(aside.author), aside.reason, sources.get((aside.author, node)))
        for aside in explanation.set_aside
    ]
    left_out = omissions.left_out(node)[:MOST_OMITTED] if strangers and node != network.viewer else []
    omitted += [
        Omitted(inquiry.person(network.people.node(x.author)), x.reason, sourcing.of_statement(x.statement))
        for x in left_out
    ]
    chain = omissions.broken_chain(node) if left_out and not explanation.result else []
    unheard_authors = (*chain, *(x.author for x in left_out))
    concerned = {node, *unheard_authors, *(network.people.node(str(author)) for author, _ in edges)}
    concerned.update(*map(network.walk.directory.claims, unheard_authors))
    return Explained(
        inquiry.viewer,
        inquiry.subject,
        inquiry.store.settings.method,
        inquiry.person(node),
        explanation,
        people={end: inquiry.person(end) for edge in edges for end in edge},
        sources=sources,
        referrals=frozenset(edge for edge in edges if "referral" in network.graph.edges.get(edge, ())),
        labels=sourcing.labels,
        omitted=tuple(omitted),
        why_none="" if explanation.result else _why_none(inquiry, omissions, node, chain, bool(omitted)),
        unheard=warnings.unheard(inquiry, concerned),
    )


def _edges(explanation: Explanation, node: str) -> set[tuple[Hashable, Hashable]]:
    """Every edge that the explanation of `node` names."""
    authors = (*(x.recommender for x in explanation.voices), *(x.author for x in explanation.set_aside))
    return {(x.source, x.target) for x in _leaves(explanation.derivation)} | {(x, node) for x in authors}


def _leaves(derivation: Derivation | None) -> Iterator[Derivation]:
    pending = [derivation] if derivation else []
    while pending:
        part = pending.pop()
        if isinstance(part, Chain | Fusion):
            pending += part.parts
        else:
            yield part


class _Sourcing:
    def __init__(self, inquiry: "Inquiry") -> None:
        self._inquiry, self._walk = inquiry, inquiry.network.walk
        self.labels: dict[str, str] = {}

    def of_edge(self, author: Hashable, target: Hashable) -> Provenance | None:
        heard = self._inquiry.network.heard(str(author), str(target))
        if heard is None:
            return None
        source = self.of_statement(heard.statement)
        if heard.works:
            works = tuple(work.about or "" for work in heard.works)
            return Provenance(source.url, heard.opinion, self._inquiry.subject, Route(1.0), works=works)
        return source

    def of_statement(self, statement: StoredOpinion) -> Provenance:
        store, document = self._inquiry.store, self._walk.directory.document(statement.document)
        route = self._walk.opinions.route(statement) or Route(0.0)
        for uri in (statement.subject, *(step.target for step in route.steps)):
            if uri not in self.labels:
                self.labels[uri] = label_of(store, uri)
        subject = Subject(statement.subject, self.labels[statement.subject])
        comment = comment_on(store, statement)
        return Provenance(
            document.url, statement.opinion, subject, route, statement.date, comment, bool(document.stale)
        )


def _why_none(
    inquiry: "Inquiry", omissions: Omissions, node: str, chain: list[str], any_omitted: bool
) -> str:
    network, name = inquiry.network, inquiry.person(node).name
    blocked = network.walk.directory.facts.blocked
    if node == network.viewer:
        return f"{name} is the viewer, and opinions of the viewer change nothing. Try --as someone else."
    if node in blocked:
        return f"You blocked {name}. `foafrec block` lists the blocks, and `foafrec block --undo` lifts one."
    if chain:
        names = [inquiry.person(network.people.node(link)).name for link in chain]
        reason = "whom you blocked" if chain[0] in blocked else omissions.why_unheard(chain[0])
        return (
            f"The chain {' → '.join(names)} breaks at {names[0]}: {reason.replace('its author', names[0])}."
        )
    if any_omitted:
        return f"No opinion of {name} is from someone whom {inquiry.viewer.name} hears in this subject."
    people, thing = (set(), node[1:-1]) if is_thing(node) else (omissions.descriptions(node), "")
    elsewhere = [uri for uri in subjects_about(inquiry.store, people, thing) if uri != inquiry.subject.uri]
    listing = ", ".join(label_of(inquiry.store, uri) for uri in elsewhere[:6])
    hint = f" There are opinions in {listing}." if listing else ""
    return f'No verified document gives an opinion of {name} in "{inquiry.subject.label}".{hint}'


def find_thing(inquiry: "Inquiry", text: str) -> str:
    """The node of an IRI, a local file, or a statement as three terms of N-Triples."""
    text = text.strip()
    rated = things_rated(inquiry.store)
    terms = text.removesuffix(".").split(maxsplit=2)
    if len(terms) == 3:
        spellings = [" ".join(term if term[0] in '<"' else f"<{term}>" for term in map(str.strip, terms))]
    else:
        spellings = [text := text.removeprefix("<").removesuffix(">")]
    path, mark, fragment = text.partition("#")
    if "://" in text:
        spellings.append(f"{document_url(text)}{mark}{fragment}")
    elif path and "\0" not in path:
        spellings.append(file_url(path) + mark + fragment)
    for spelling in spellings:
        if spelling in rated:
            return thing_node(spelling)
    if ":" in text:
        return thing_node(spellings[0])
    matches = sorted(thing for thing in rated if text and text.casefold() in thing.casefold())
    if len(matches) == 1:
        return thing_node(matches[0])
    listing = "".join(f"\n  {thing}" for thing in (matches or sorted(rated))[:10])
    raise NotFound(
        f'"{text}" does not name one rated thing. Give its IRI{f", such as:{listing}" if listing else "."}'
    )
