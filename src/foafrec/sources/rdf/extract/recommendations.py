"""A document's opinions, in whatever vocabulary, with their people and things named."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from foafrec.model.addresses import LONGEST_IRI
from foafrec.model.documents import Problem, Recommendation
from foafrec.model.people import Mention
from foafrec.model.triples import Literal, statement_line
from foafrec.sources.rdf.extract.claims import Draft, Fault, only, shown
from foafrec.sources.rdf.extract.index import Index, Value, as_iri
from foafrec.sources.rdf.extract.native import misplaced_terms, native_drafts
from foafrec.sources.rdf.extract.people import MOST_OF_A_KIND, DescribedPeople
from foafrec.sources.rdf.extract.ratings import rating_drafts
from foafrec.sources.rdf.extract.terms import EXPERT, FOAF, MAKER, RDF, REC, SAME_AS

_MOST_OPINIONS = 100_000
_STATEMENT = (RDF + "subject", RDF + "predicate", RDF + "object")
_NOBODY = Mention()


class _Thing(NamedTuple):
    name: str = ""
    makers: tuple[Mention, ...] = ()
    endorsed_expert: Mention | None = None


_NO_THING = _Thing()


class _Sound(NamedTuple):
    """Recommendations that count if their speaker turns out to be the signer."""

    draft: Draft
    speaker: Value | None
    recommendations: list[Recommendation]


class Opinions:
    """Everything is read once. Who signed decides only which of it counts."""

    def __init__(self, index: Index, people: DescribedPeople) -> None:
        self._index, self._people = index, people
        self._things: dict[Value, _Thing | Fault] = {}
        self._pages: dict[str, list[str]] | None = None
        self._sound: list[_Sound] = []
        self._problems = misplaced_terms(index)
        room = _MOST_OPINIONS
        for draft in chain(native_drafts(index), rating_drafts(index)):
            try:
                self._sound.append(sound := self._read(draft))
                room -= len(sound.recommendations)
            except Fault as fault:
                self._problems.append(self._problem(draft, fault))
                room -= 1
            if room < 0:
                self._sound = []
                self._problems = [
                    Problem("too-many", f"Dropped every opinion: there are over {_MOST_OPINIONS:,}.")
                ]
                break

    def __bool__(self) -> bool:
        """Whether anything is meant as an opinion, sound or not."""
        return bool(self._sound or self._problems)

    def links(self) -> set[str]:
        """The documents that sound opinions point at."""
        things = [thing for thing in self._things.values() if isinstance(thing, _Thing)]
        people = {sound.recommendations[0].expert for sound in self._sound}
        people.update(person for thing in things for person in (*thing.makers, thing.endorsed_expert))
        recommendations = self._index.instances(REC + "Recommendation")
        rated = (thing.name for thing in things if thing.endorsed_expert or thing.name in recommendations)
        return {*filter(None, map(self._index.link, rated))}.union(
            *[person.links for person in people if person]
        )

    def by(self, signer: Iterable[str] | None) -> tuple[tuple[Recommendation, ...], list[Problem]]:
        """What counts if these nodes are the signer (None: whoever speaks), and what is dropped."""
        speakers = None if signer is None else {None, *signer}
        kept: set[Recommendation] = set()
        problems = list(self._problems)
        for draft, speaker, recommendations in self._sound:
            if speakers is None or speaker in speakers:
                kept.update(recommendations)
            elif speaker is not None:
                fault = Fault("not-the-signer", f"it is by {self._called(speaker)}, who is not the signer")
                problems.append(self._problem(draft, fault))
        return tuple(sorted(kept, key=_order)), problems

    def _read(self, draft: Draft) -> _Sound:
        person, rated = only(draft.experts, "expert"), only(draft.things, "about")
        if person is not None and rated is not None:
            raise Fault("ambiguous", "it has both rec:expert and rec:about; keep one or the other")
        if person is not None:
            expert, thing = self._expert(person), _NO_THING
        elif rated is not None:
            expert, thing = None, self._thing(rated)
        else:
            raise Fault("no-target", "it does not say whom or what it is about")
        speaker, subjects, opinion, date, comment = draft.read()
        iri = (as_iri(draft.node) or "") if self._index.is_here(draft.node) else ""
        said = [Recommendation(subject, opinion, expert, *thing, iri, date, comment) for subject in subjects]
        return _Sound(draft, speaker, said)

    def _expert(self, node: Value) -> Mention:
        if person := self._people.identified(node):
            return person
        raise Fault(
            "unidentified", "its expert has no mailbox, fingerprint, WebID or link to tell who they are"
        )

    def _thing(self, node: Value) -> _Thing:
        if node not in self._things:
            try:
                self._things[node] = self._describe_thing(node)
            except Fault as fault:
                self._things[node] = fault
        thing = self._things[node]
        if isinstance(thing, Fault):
            raise Fault(thing.kind, str(thing))
        return thing

    def _describe_thing(self, node: Value) -> _Thing:
        if isinstance(node, Literal):
            raise Fault("unidentified", "what it is about is text, not an IRI")
        said = self._index.about(node)
        name = self._statement(node) if not said.keys().isdisjoint(_STATEMENT) else self._name(node)
        makers = sorted(set(filter(None, map(self._people.identified, said.get(MAKER, ())))))
        endorsed = only(said.get(EXPERT), "the expert of what it is about")
        return _Thing(
            name, tuple(makers[:MOST_OF_A_KIND]), None if endorsed is None else self._expert(endorsed)
        )

    def _name(self, node: str) -> str:
        """A thing's IRI. A blank node goes by the one that it is the same as, or by its page."""
        index = self._index
        if name := as_iri(node):
            return name
        if self._pages is None:
            self._pages = index.referrers(FOAF + "primaryTopic")
        for others in (
            index.values(node, SAME_AS),
            self._pages.get(node, ()),
            index.values(node, FOAF + "homepage"),
        ):
            if names := list(filter(None, map(as_iri, others))):
                return min(names)
        raise Fault("unidentified", "what it is about has no well-formed IRI")

    def _statement(self, node: str) -> str:
        subject, predicate, value = (only(self._index.values(node, part), part) or "" for part in _STATEMENT)
        start, link = as_iri(subject), as_iri(predicate)
        if start and link and (isinstance(value, Literal) or as_iri(value)):
            line = statement_line(start, link, value)
            if len(line) <= 4 * LONGEST_IRI:
                return line
            raise Fault(
                "too-many", f"the statement that it is about is over {4 * LONGEST_IRI} characters long"
            )
        raise Fault(
            "unidentified", "the statement that it is about needs a subject, predicate and object, none blank"
        )

    def _problem(self, draft: Draft, fault: Fault) -> Problem:
        which = f" {shown(draft.node)}" if as_iri(draft.node) else ""
        if len(draft.experts) == 1:
            which += f" of {self._called(draft.experts[0])}"
        elif len(draft.things) == 1:
            which += f" of {shown(draft.things[0])}"
        return Problem(fault.kind, f"Dropped {'the' if which else 'a'} recommendation{which}: {fault}.")

    def _called(self, node: Value) -> str:
        if isinstance(node, Literal):
            return shown(node)
        person = self._people[node]
        names = (
            person.name,
            *person.mailboxes,
            person.webid,
            *person.fingerprints,
            *person.hashes,
            *person.links,
        )
        return next(filter(None, names), "someone unnamed")[:200]


def _order(said: Recommendation) -> tuple[object, ...]:
    whom = (said.about, said.expert or _NOBODY, said.endorsed_expert or _NOBODY, said.makers)
    return *whom, said.subject, said.date is None, said.date, said.iri, tuple(said.opinion), said.comment
