"""Putting names, documents and reasons to the evaluator's explanation of one result."""

from collections import Counter
from collections.abc import Hashable, Iterator

from foafrec.ask import warnings
from foafrec.ask.decisions import file_url
from foafrec.ask.folders import FolderContext
from foafrec.ask.network import SubjectNetwork
from foafrec.ask.results import Explained, Omitted, Provenance
from foafrec.errors import NotFound
from foafrec.identity.opinions import thing_node
from foafrec.identity.uncounted import UncountedOpinions
from foafrec.model.derivations import Chain, Derivation, Explanation, Fusion, Scaling
from foafrec.model.facts import StoredOpinion
from foafrec.model.subjects import Route, Subject
from foafrec.model.urls import document_url
from foafrec.store import Store
from foafrec.store.statements import comment_on, things_rated
from foafrec.subjects import label_of

MOST_OMITTED = 200


def explain(network: SubjectNetwork, node: str, *, strangers: bool) -> Explained:
    uncounted = UncountedOpinions(network.opinions)
    evaluated = node in network.graph and node != network.viewer.id
    explanation = network.evaluation.explain(node) if evaluated else Explanation(None)
    edges = _edges(explanation, node)
    provenances = _Provenances(network)
    sources = {edge: source for edge in edges if (source := provenances.of_edge(*edge, last=edge[1] == node))}
    omitted = [
        Omitted(network.person(aside.author), aside.reason, sources.get((aside.author, node)))
        for aside in explanation.set_aside
    ]
    left_out = uncounted.left_out(node)[:MOST_OMITTED] if strangers and node != network.viewer.id else []
    omitted += [
        Omitted(network.person(network.people.node(x.author)), x.reason, provenances.of_stored(x.stored))
        for x in left_out
    ]
    chain = uncounted.broken_chain(node) if left_out and not explanation.result else []
    unheard_authors = (*chain, *(x.author for x in left_out))
    concerned = {node, *unheard_authors, *(network.people.node(str(author)) for author, _ in edges)}
    concerned.update(*map(network.walk.directory.claims, unheard_authors))
    critics = {x.critic for x in _leaves(explanation.derivation) if isinstance(x, Scaling)} - {None}
    return Explained(
        network.viewer,
        network.subject,
        network.settings.method,
        network.person(node),
        explanation,
        people={end: network.person(end) for end in critics.union(*edges)},
        sources=sources,
        referrals=frozenset(edge for edge in edges if _is_capped(network, *map(str, edge))),
        labels=provenances.labels,
        omitted=tuple(omitted),
        why_none="" if explanation.result else _why_none(network, uncounted, node, chain, bool(omitted)),
        unheard=warnings.unheard(network, concerned),
    )


def _is_capped(network: SubjectNetwork, author: str, node: str) -> bool:
    """Whether the edge's referral comes from a key binding, and not from its author."""
    referral = network.graph.edges.get((author, node), {}).get("referral")
    held = network.opinions.held(author, node)
    return referral is not None and not (held and held.stored.referral and held.opinion == referral)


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


class _Provenances:
    def __init__(self, network: SubjectNetwork) -> None:
        self._network, self._walk = network, network.walk
        self.labels = {network.subject.uri: network.subject.label}

    def of_edge(self, author: Hashable, target: Hashable, *, last: bool) -> Provenance | None:
        held = self._network.opinions.held(str(author), str(target))
        held = held.expertise if held and last else held
        if held is None:
            return None
        source = self.of_stored(held.stored)
        if held.works:
            works = tuple(work.about or "" for work in held.works)
            return Provenance(source.url, held.opinion, self._network.subject, Route(1.0), works=works)
        return source

    def of_stored(self, stored: StoredOpinion) -> Provenance:
        store, document = self._network.store, self._walk.directory.facts.documents[stored.document]
        assert document
        route = self._walk.selector.route(stored) or Route(0.0)
        for uri in (stored.subject, *(step.target for step in route.steps)):
            if uri not in self.labels:
                self.labels[uri] = label_of(store, uri)
        subject = Subject(stored.subject, self.labels[stored.subject])
        comment = comment_on(store, stored)
        return Provenance(
            document.url,
            stored.opinion,
            subject,
            route,
            stored.date,
            comment,
            document.stale_until is not None,
            referral=stored.referral,
        )


def _why_none(
    network: SubjectNetwork, uncounted: UncountedOpinions, node: str, chain: list[str], any_omitted: bool
) -> str:
    name = network.person(node).name
    blocked = network.walk.directory.blocked
    if node == network.viewer.id:
        return f"{name} is the viewer, and opinions of the viewer change nothing. Try --as someone else."
    if node in blocked:
        return f"You blocked {name}. `foafrec block` lists the blocks, and `foafrec block --undo` lifts one."
    if isinstance(network.context, FolderContext) and not any_omitted:
        return network.context.why_unrated(node, name, network.subject.label)
    if chain:
        names = [network.person(network.people.node(link)).name for link in chain]
        reason = "whom you blocked" if chain[0] in blocked else uncounted.why_unheard(chain[0])
        return (
            f"The chain {' → '.join(names)} breaks at {names[0]}: {reason.replace('its author', names[0])}."
        )
    if any_omitted:
        return f"No opinion of {name} is from someone whom {network.viewer.name} hears in this subject."
    subjects = Counter(stored.subject for _, stored in uncounted.opinions_of(node) if not stored.referral)
    elsewhere = sorted(subjects.keys() - {network.subject.uri}, key=lambda uri: (-subjects[uri], uri))
    listing = ", ".join(label_of(network.store, uri) for uri in elsewhere[:6])
    hint = f" There are opinions in {listing}." if listing else ""
    if network.graph.pred.get(node):
        return f'{name} is heard through referrals, but nobody rates them in "{network.subject.label}".{hint}'
    return f'No verified document gives an opinion of {name} in "{network.subject.label}".{hint}'


def find_thing(store: Store, text: str) -> str:
    """The node of an IRI, a local file, or a statement as three terms of N-Triples."""
    text = text.strip()
    rated = things_rated(store)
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
