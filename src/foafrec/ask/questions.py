"""Each question as one call."""

from collections.abc import Sequence
from functools import reduce

import networkx as nx

from foafrec.ask.inquiry import Inquiry, believed
from foafrec.ask.results import Comparison, Expert, Experts, Explained
from foafrec.ask.standpoint import Standpoint, steady
from foafrec.errors import InvalidValue
from foafrec.evaluate.identity.lookup import identifier_typed
from foafrec.evaluate.identity.people import Person
from foafrec.logic import Opinion, conjunction, disjunction
from foafrec.model.addresses import document_url
from foafrec.model.derivations import Ranked
from foafrec.model.people import HASHED, Mention, as_fingerprint, mention_of
from foafrec.settings import METHODS
from foafrec.store import Store


def experts(
    store: Store,
    subjects: str | Sequence[str],
    *,
    viewer: str | None = None,
    top: int = 20,
    include_distrusted: bool = False,
    match: str = "all",
) -> Experts:
    """Rank the experts in a subject, or in all or any of several. A `top` of 0 sets no limit."""
    names = [subjects] if isinstance(subjects, str) else subjects
    if match not in ("all", "any") or not names:
        raise InvalidValue('Give at least one subject, and a match of "all" or "any".')
    with steady(store):
        # Neither operator is idempotent, so a subject that is named twice must count once.
        inquiries = list({(x := Inquiry(store, name, viewer)).subject.uri: x for name in names}.values())
        if len(inquiries) == 1:
            return inquiries[0].experts(top=top, include_distrusted=include_distrusted)
        return _combined(inquiries, top, include_distrusted, match)


def _combined(inquiries: list[Inquiry], top: int, include_distrusted: bool, match: str) -> Experts:
    answers = [inquiry.experts(top=0, include_distrusted=True) for inquiry in inquiries]
    people: dict[str, Person] = {}
    results: dict[str, dict[int, Ranked]] = {}
    keyless = {row.person.id for answer in answers for row in answer.experts if not row.person.url}
    for number, (inquiry, answer) in enumerate(zip(inquiries, answers, strict=True)):
        # Someone may be known by their key in one subject, and by their mailbox alone in another.
        known_as = {
            inquiry.drawn.people.find(name): name for name in sorted(keyless) if name not in inquiry.graph
        }
        for row in answer.experts:
            name = known_as.get(row.person.id, row.person.id)
            results.setdefault(name, {})[number] = row.result
            if name == row.person.id:
                people.setdefault(name, row.person)
    unknown = Opinion(0, 0, 1, inquiries[0].store.settings.base_rate)
    ranking = [
        Ranked(
            name,
            reduce(
                conjunction if match == "all" else disjunction,
                (found[number].opinion if number in found else unknown for number in range(len(answers))),
            ),
            max(result.contradiction for result in found.values()),
            any(result.estimated for result in found.values()),
        )
        for name, found in sorted(results.items())
        if (len(found) == len(answers) or match == "any") and (include_distrusted or believed(found.values()))
    ]
    ranking = sorted(
        ranking if include_distrusted else believed(ranking), key=lambda x: x.opinion.order, reverse=True
    )
    labels = f" {'and' if match == 'all' else 'or'} ".join(f'"{x.subject.label}"' for x in inquiries)
    why_empty = f"Nobody is believed to be an expert in {labels}. Try one subject at a time, or --match any."
    return answers[0]._replace(
        subjects=tuple(inquiry.subject for inquiry in inquiries),
        experts=tuple(Expert(n, people[str(x.person)], x) for n, x in enumerate(ranking[: top or None], 1)),
        more=0 < top < len(ranking),
        match=match,
        why_empty="" if ranking else next((x.why_empty for x in answers if x.why_empty), why_empty),
        unheard=tuple(dict.fromkeys(remark for answer in answers for remark in answer.unheard)),
        rivalries=tuple(dict.fromkeys(rivalry for answer in answers for rivalry in answer.rivalries)),
    )


def compare_methods(
    store: Store, subject: str, *, viewer: str | None = None, top: int = 20, include_distrusted: bool = False
) -> Comparison:
    """Everyone who is in the top under some calculus, with their place under each."""
    with steady(store):
        inquiry = Inquiry(store, subject, viewer)
        rankings = {method: inquiry.evaluation_by(method).ranking() for method in METHODS}
        shown = {
            result.person
            for ranking in rankings.values()
            for result in (ranking if include_distrusted else believed(ranking))[: top or None]
        }
        places: dict[Person, dict[str, Expert]] = {}
        for method in dict.fromkeys((store.settings.method, *METHODS)):
            for rank, result in enumerate(rankings[method], 1):
                if result.person in shown:
                    person = inquiry.person(result.person)
                    places.setdefault(person, {})[method] = Expert(rank, person, result)
        return Comparison(
            inquiry.experts(top=top, include_distrusted=include_distrusted), tuple(places.items())
        )


def explain(store: Store, person: str, subject: str, *, viewer: str | None = None) -> Explained:
    """Why a person has their result, or has none."""
    with steady(store):
        return Inquiry(store, subject, viewer).explain(person)


def assess(store: Store, thing: str, subject: str, *, viewer: str | None = None) -> Explained:
    """The viewer's opinion of a document, recommendation or claim, from those who rated it."""
    with steady(store):
        return Inquiry(store, subject, viewer).assess(thing)


def opinion_graph(store: Store, subject: str, viewer: str | None = None) -> "nx.DiGraph[str]":
    """The graph for `rank_experts`. Nodes have a `name`, and the viewer's is `graph.graph["viewer"]`."""
    with steady(store):
        inquiry = Inquiry(store, subject, viewer)
        for node, attributes in inquiry.graph.nodes(data=True):
            attributes["name"] = inquiry.person(node).name
    inquiry.graph.graph.update(viewer=inquiry.viewer.id, subject=inquiry.subject.uri)
    return inquiry.graph


def counted_copies(store: Store, viewer: str | None = None) -> list[int]:
    """The verified documents, without those of blocked people and other people's copies of them."""
    with steady(store):
        standpoint = Standpoint(store)
        survey = standpoint.survey_from(viewer)
    facts, own = standpoint.directory.facts, survey.walk.documents if survey else {}
    return [
        document.id
        for document in facts.documents.values()
        if (document in own[document.signer] if document.signer in own else not document.waiting)
        and document.signer not in facts.blocked
    ]


def find_viewer(store: Store) -> str:
    """The user's fingerprint, or their identifier if they have no key."""
    with steady(store):
        return Standpoint(store).user


def find_person(store: Store, text: str) -> Mention:
    """Someone in the store, as the user would describe them in a recommendation.

    Giving a key vouches for it, so it is left out unless the user typed it, or vouches for it already.
    """
    with steady(store):
        standpoint = Standpoint(store)
        directory, survey, found = standpoint.directory, standpoint.survey, standpoint.find(text)
    name = standpoint.described(found).name
    if found not in directory.facts.keys:
        return mention_of(found)._replace(name="" if name == found else name)
    vouches = survey.walk.vouches_for_key.get(found, []) if survey else []
    typed = None if document_url(text) else identifier_typed(directory, text)
    claimed = sorted(
        directory.claims(found), key=lambda identifier: (not identifier.startswith(HASHED), identifier)
    )
    identifier = typed or next(iter([x for vouch in vouches for x in vouch.identifiers] or claimed), found)
    mention = mention_of(identifier)._replace(name=name)
    own_word = any(vouch.trust >= 1 and typed in (None, *vouch.identifiers) for vouch in vouches)
    if not (own_word or as_fingerprint(text) == found or document_url(text)):
        return mention
    documents = (survey and survey.walk.documents.get(found)) or directory.signed_by.get(found, [])
    links = [document.url for document in documents if document.id in directory.facts.documents]
    return mention._replace(fingerprints=(found,), links=tuple(links[:1]))
