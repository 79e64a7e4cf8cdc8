"""What is added to a document, and taken out of it, when its author's opinion changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.model.people import Mention, identifier_of, same_person
from foafrec.model.subjects import PLAIN_SUBJECT, Subject, last_part, plain_subject_uri
from foafrec.model.terms import (
    ABOUT,
    DCT,
    EXPERT,
    FOAF,
    GOLBECK,
    JUDGE,
    KONFIDI,
    MAKER,
    RDFS,
    REC,
    REV,
    SEE_ALSO,
    SKOS,
    TYPE,
    WOT,
    XSD,
)
from foafrec.model.triples import Literal, Triple
from foafrec.publish.document import OwnDocument
from foafrec.publish.folder import relative
from foafrec.publish.people_index import PeopleIndex
from foafrec.publish.targets import Target
from foafrec.publish.trees import is_blank
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.people import TRUST_LEVELS, DescribedPeople

NAME, HASH, FINGERPRINT = FOAF + "name", FOAF + "mbox_sha1sum", WOT + "fingerprint"
_FIELD, _RECOMMENDER, _DATE, _COMMENT = REC + "field", REC + "recommender", DCT + "date", RDFS + "comment"
_LABEL = SKOS + "prefLabel"
_OF_AN_OPINION = (
    _FIELD,
    EXPERT,
    JUDGE,
    ABOUT,
    KONFIDI + "trusted",
    GOLBECK + "trustedPerson",
    REV + "rating",
)
_OF_A_PERSON = {TYPE, NAME, FOAF + "mbox", HASH, FINGERPRINT, SEE_ALSO}


class Evidence(NamedTuple):
    """Counts of good and bad experiences, published as they are."""

    positive: float
    negative: float = 0


class Editor:
    """Changes to the opinions in a document. `author` is the signer's node, if it has a name."""

    def __init__(self, document: OwnDocument, author: str) -> None:
        self._document, self._author = document, author
        self._index = Index(document.triples, document.url)
        self._people = DescribedPeople(self._index)
        self._said: dict[str, list[Triple]] = {}
        for triple in document.triples:
            self._said.setdefault(triple[0], []).append(triple)
        self._about: dict[str, list[str]] = defaultdict(list)
        self._by_role: dict[str, PeopleIndex[str]] = {EXPERT: PeopleIndex(), JUDGE: PeopleIndex()}
        for node in self._index.having(_FIELD):
            for thing in self._index.nodes(node, ABOUT):
                self._about[thing].append(node)
            for role, opinions in self._by_role.items():
                for person in self._index.nodes(node, role):
                    opinions.add(self._people[person], node)
        self._with_keys = PeopleIndex((self._people[node], node) for node in self._index.having(FINGERPRINT))
        self._removed: set[Triple] = set()
        self._names = set(self._said)
        self._opinions: list[Triple] = []
        self._added: list[Triple] = []
        self._swapped: dict[Triple, Triple] = {}
        digest = sha256(document.body).hexdigest()[:8]
        self._labels = (f"_:new-{digest}-{number}" for number in count())

    @property
    def subjects(self) -> set[str]:
        return self._index.objects(_FIELD)

    def withdraw(self, target: Target, subjects: set[str]) -> list[str]:
        """Take back each opinion of the target in these subjects, and return their nodes."""
        found = list(self._opinions_of(target, subjects))
        for node in found:
            self._removed.update(
                (node, _FIELD, uri) for uri in self._index.nodes(node, _FIELD) if uri in subjects
            )
            only = all((node, _FIELD, value) in self._removed for value in self._index.values(node, _FIELD))
            self._removed.update(self._said[node] if only else ())
            if only and is_blank(node):
                self._removed.update(triple for triple in self._document.triples if triple[2] == node)
        return found

    def withdraw_all(self) -> None:
        """Take back every opinion, in each vocabulary that is read."""
        index = self._index
        nodes = index.instances(REC + "Recommendation").union(*map(index.having, _OF_AN_OPINION))
        self._removed.update(
            triple
            for triple in self._document.triples
            if triple[1] in TRUST_LEVELS or triple[2] in nodes or triple[0] in nodes
        )

    def recommend(
        self, target: Target, subject: Subject, opinion: Opinion | Evidence, comment: str, *alike: str
    ) -> bool:
        """State an opinion, and return whether it replaces one in that subject or in those `alike`."""
        uri = subject.uri
        earlier = self.withdraw(target, {uri, *alike})
        old = next((node for node in earlier if self._removed.issuperset(self._said[node])), "")
        node = old if old and not is_blank(old) else self._new_name(target, uri)
        said: list[tuple[str, str | Literal]] = [(TYPE, REC + "Recommendation")]
        said += [(_RECOMMENDER, self._author)] if self._author else []
        if target.person:
            role = _role(target)
            said.append((role, self._describe(target.person, next(iter(self._index.nodes(old, role)), ""))))
            if target.person.fingerprints:
                self._move_to_key(target.person)
        else:
            said.append((ABOUT, target.about))
            self._describe_thing(target)
        said += [(_FIELD, uri), *_numbers(opinion), (_DATE, Literal(f"{datetime.now(UTC):%FT%TZ}"))]
        said += [(_COMMENT, Literal(comment))] if comment else []
        said += [
            (predicate, value)
            for _, predicate, value in self._said.get(old, ())
            if not predicate.startswith(REC) and predicate not in (_DATE, _COMMENT)
        ]
        self._opinions += [(node, predicate, value) for predicate, value in said]
        self._names.add(node)
        # A plain subject's URI has lost its label's spelling. Other words for it may be a stranger's.
        if uri.startswith(PLAIN_SUBJECT) and uri not in self._names:
            label = subject.label if plain_subject_uri(subject.label) == uri else last_part(uri)
            self._added.append((uri, _LABEL, Literal(label)))
            self._names.add(uri)
        return bool(earlier)

    def result(self) -> OwnDocument:
        self._added[:0] = self._opinions
        self._drop_orphans()
        kept = set(self._document.triples) - self._removed
        added = [triple for triple in dict.fromkeys(self._added) if triple not in kept]
        return self._document.edited(self._removed, added, self._swapped)

    def _opinions_of(self, target: Target, subjects: set[str] | None = None) -> Iterator[str]:
        index = self._index
        for node in dict.fromkeys(
            [*self._about[target.about], *self._by_role[_role(target)].of(target.person)]
        ):
            if subjects is not None and subjects.isdisjoint(index.values(node, _FIELD)):
                continue
            if not self._author or set(index.values(node, _RECOMMENDER)) <= {self._author}:
                yield node

    def _new_name(self, target: Target, subject: str) -> str:
        """Made from the target and the subject, so that an endorsement of it cannot be turned to another."""
        url = self._document.url
        whom = identifier_of(target.person) if target.person else target.about
        digest = sha256(f"{relative(whom, url)} {relative(subject, url)}".encode()).hexdigest()[:10]
        word = "-".join(re.findall("[a-z0-9]+", last_part(subject).lower()))[:24].strip("-")
        kind = "referral" if target.referral else "on"
        names = (f"{url}#{kind}-{word or 'subject'}-{digest}{f'-{n}' if n > 1 else ''}" for n in count(1))
        return next(name for name in names if name not in self._names)

    def _describe(self, person: Mention, old: str = "") -> str:
        """Add the person, with whatever else their `old` blank node said, and return their node."""
        node = person.webid or next(self._labels)
        said = [(TYPE, FOAF + "Person"), *person_properties(person)]
        if self._index.values(node, NAME):
            said = [pair for pair in said if pair[0] != NAME]
        if is_blank(old):
            said += [(p, value) for _, p, value in self._said.get(old, ()) if p not in _OF_A_PERSON]
        self._added += [(node, predicate, value) for predicate, value in said]
        return node

    def _describe_thing(self, target: Target) -> None:
        for predicate, person in ((MAKER, target.maker), (EXPERT, target.endorsed)):
            if person is None:
                continue
            others = self._index.nodes(target.about, predicate)
            alike = [node for node in others if same_person(person, self._people[node])]
            if predicate == EXPERT and others != alike:  # endorsements in other subjects meant someone else
                self._removed.update(t for node in self._opinions_of(target) for t in self._said[node])
            self._removed.update((target.about, predicate, node) for node in others)
            self._added.append((target.about, predicate, self._describe(person, next(iter(alike), ""))))

    def _move_to_key(self, person: Mention) -> None:
        """When a person's key changes, it changes in every subject."""
        for node in self._with_keys.of(person):
            if person.fingerprints[0] not in self._people[node].fingerprints:
                new = (node, FINGERPRINT, Literal(person.fingerprints[0]))
                self._swapped |= {
                    (node, FINGERPRINT, value): new for value in self._index.values(node, FINGERPRINT)
                }

    def _drop_orphans(self) -> None:
        """Remove what was described only for the sake of what is removed, so that it vouches no longer."""
        kept = (triple for triple in self._document.triples if triple not in self._removed)
        uses = Counter(value for _, _, value in (*kept, *self._added))
        loose = [value for _, _, value in self._removed]
        while loose:
            node = loose.pop()
            if isinstance(node, str) and not uses[node] and self._is_incidental(node):
                for triple in set(self._said.get(node, ())) - self._removed:
                    self._removed.add(triple)
                    uses[triple[2]] -= 1
                    loose.append(triple[2])

    def _is_incidental(self, node: str) -> bool:
        """A blank node, or someone else's, of which the document says only what `recommend` would."""
        said = self._said.get(node, ())
        if node.startswith(PLAIN_SUBJECT):
            return all(predicate == _LABEL for _, predicate, _ in said)
        return is_blank(node) or (
            not self._index.is_here(node)
            and all(p in {*_OF_A_PERSON, MAKER, EXPERT} and value != self._author for _, p, value in said)
        )


def _role(target: Target) -> str:
    return JUDGE if target.referral else EXPERT


def person_properties(person: Mention) -> Iterable[tuple[str, str | Literal]]:
    """Mailboxes are never among them, only their hashes."""
    texts = ((NAME, filter(None, [person.name])), (HASH, person.hashes), (FINGERPRINT, person.fingerprints))
    yield from ((predicate, Literal(text)) for predicate, values in texts for text in values)
    yield from ((SEE_ALSO, link) for link in person.links if link != person.webid.partition("#")[0])


def _numbers(opinion: Opinion | Evidence) -> list[tuple[str, Literal]]:
    if isinstance(opinion, Evidence):
        named = {"positiveEvidence": opinion.positive, "negativeEvidence": opinion.negative}
    else:
        named = {"belief": opinion.belief, "disbelief": opinion.disbelief, "uncertainty": opinion.uncertainty}
        named |= {} if opinion.base_rate == 0.5 else {"atomicity": opinion.base_rate}
    texts = {name: f"{abs(number):.12f}".rstrip("0").rstrip(".") for name, number in named.items()}
    return [
        (REC + name, Literal(x, "", XSD + ("decimal" if "." in x else "integer")))
        for name, x in texts.items()
    ]
