"""The people that a document describes, one node each."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar
from urllib.parse import unquote

from foafrec.model.people import Mention, as_fingerprint, as_mailbox, handles_of, mailbox_spellings
from foafrec.model.terms import (
    EXPERT,
    FOAF,
    GOLBECK,
    HAS_KEY,
    JUDGE,
    KONFIDI,
    MAKER,
    RDF,
    RDFS,
    REC,
    REV,
    SEE_ALSO,
    WOT,
)
from foafrec.model.text import tidy
from foafrec.model.triples import Literal
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.index import Index, Value, as_iri, best_text

MOST_OF_A_KIND = 50
"""How many mailboxes, hashes, fingerprints or links one person keeps."""

TRUST_LEVELS = {f"{GOLBECK}trust{level}": level for level in range(11)}
SPOKEN_OF = (FOAF + "knows", EXPERT, JUDGE, KONFIDI + "trusted", GOLBECK + "trustedPerson", *TRUST_LEVELS)
SPEAKING = (REC + "recommender", KONFIDI + "truster", REV + "reviewer")

_V = TypeVar("_V", bound=Value)

_LONGEST_NAME = 200
_LONGEST_MAILBOX = 254
_NAME, _MBOX, _HASH, _FINGERPRINT = FOAF + "name", FOAF + "mbox", FOAF + "mbox_sha1sum", WOT + "fingerprint"
_ONLY_OF_PEOPLE = {_MBOX, _HASH, HAS_KEY, FOAF + "knows", GOLBECK + "trustsRegarding", *TRUST_LEVELS}
_OTHER_NAMES = (FOAF + "givenName", FOAF + "familyName", FOAF + "nick", RDFS + "label")
_SHA1 = re.compile(r"[0-9a-f]{40}")
_NOBODY = mailbox_spellings("") | {"0" * 40}
_USUAL_MAILTO = re.compile(r"mailto:([\w.+-]{1,64}@[\w.-]{1,180})")
_BETWEEN_MAILBOXES = re.compile(r"[\s,;<>]+")


class DescribedPeople(dict[str, Mention]):
    """`people[node]` is that node as a Mention. `nodes` are those that stand for people."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._described: dict[str, Mention] = {}
        self._keys: dict[str, tuple[str, ...]] = {}
        self._mailboxes: dict[Value, tuple[str, ...]] = {}
        self.nodes = index.objects(*SPOKEN_OF, *SPEAKING, MAKER).union(
            index.instances(FOAF + "Person"),
            index.instances(FOAF + "Agent"),
            *map(index.having, index.among(_ONLY_OF_PEOPLE)),
        )

    def __missing__(self, node: str) -> Mention:
        person = self._as_written(node)
        self[node] = person if person.name and person.links else self._with_borrowed(person)
        return self[node]

    def identified(self, node: Value) -> Mention | None:
        """The person, if there is any way to tell who they are."""
        if isinstance(node, Literal):
            return None
        person = self[node]
        if person.mailboxes or person.hashes or person.fingerprints or person.links:
            return person
        # An IRI in this document, of which it says nothing, is a typing mistake.
        return person if person.webid and (self._index.about(node) or not self._index.is_here(node)) else None

    def _as_written(self, node: str) -> Mention:
        if (person := self._described.get(node)) is None:
            person = self._described[node] = self._describe(node)
        return person

    def _describe(self, node: str) -> Mention:
        said = self._index.about(node)
        mailboxes, links, webid = said.get(_MBOX, ()), said.get(SEE_ALSO, ()), ""
        keys = [key for key in said[HAS_KEY] if isinstance(key, str)] if HAS_KEY in said else []
        if not node.startswith("_:"):
            scheme = node.partition(":")[0].lower()
            if scheme == "mailto":
                mailboxes = [node, *mailboxes]
            elif scheme == "openpgp4fpr":
                keys.append(node)
            else:
                webid, links = as_iri(node.strip().replace(" ", "%20")) or "", [node, *links]
        if _FINGERPRINT in said:
            keys.append(node)
        return Mention(
            _name(said),
            _few_of_all(self._mailboxes_of, mailboxes),
            _few(map(_as_hash, said[_HASH])) if _HASH in said else (),
            _few_of_all(self._fingerprints, keys) if keys else (),
            webid,
            _few(map(self._index.link, links)),
        )

    def _fingerprints(self, node: str) -> tuple[str, ...]:
        """Those on a person or on a key, or in the node's own `openpgp4fpr:` IRI."""
        if node not in self._keys:
            texts = [_text(value).replace(":", "") for value in self._index.values(node, _FINGERPRINT)]
            self._keys[node] = _few(map(as_fingerprint, texts if node.startswith("_:") else [node, *texts]))
        return self._keys[node]

    def _mailboxes_of(self, value: Value) -> tuple[str, ...]:
        if isinstance(value, str) and (usual := _USUAL_MAILTO.fullmatch(value)):
            return (usual[1],)
        if value not in self._mailboxes:
            # A vCard gives each mailbox a node of its own.
            values = (isinstance(value, str) and self._index.values(value, RDF + "value")) or [value]
            self._mailboxes[value] = _few(
                found for one in values for found in _mailboxes(one, self._index.url)
            )
        return self._mailboxes[value]

    def _with_borrowed(self, bare: Mention) -> Mention:
        """`bare`, with the name and links that it lacks from a fuller node of the same mailbox or key."""
        donors = [self._fullest[name] for name in self._handles(bare) if name in self._fullest]
        if not donors:
            return bare
        donor = max(donors, key=_fullness)
        other_key = (
            bare.fingerprints and donor.fingerprints and set(bare.fingerprints).isdisjoint(donor.fingerprints)
        )
        return (
            bare
            if other_key
            else bare._replace(name=bare.name or donor.name, links=bare.links or donor.links)
        )

    @cached_property
    def _fullest(self) -> dict[str, Mention]:
        people = sorted(map(self._as_written, self.nodes), key=_fullness)
        return {
            name: person for person in people if person.name or person.links for name in self._handles(person)
        }

    def _handles(self, person: Mention) -> Iterable[str]:
        """Hashing is slow, so it is left out if the document has no hashes to compare with."""
        if self._index.having(_HASH):
            return handles_of(person)
        return [*person.fingerprints, *map(str.lower, person.mailboxes)]


def _fullness(person: Mention) -> tuple[bool, bool, Mention]:
    return bool(person.links), bool(person.name), person


def _few(texts: Iterable[str | None]) -> tuple[str, ...]:
    found = tuple(filter(None, texts))
    return found if len(found) < 2 else tuple(sorted(set(found))[:MOST_OF_A_KIND])


def _few_of_all(read: Callable[[_V], tuple[str, ...]], values: Sequence[_V]) -> tuple[str, ...]:
    if len(values) < 2:
        return read(values[0]) if values else ()
    return _few(chain.from_iterable(map(read, values)))


def _text(value: Value) -> str:
    return (value if isinstance(value, str) else value.text)[:LONGEST_IRI]


def _name(said: Mapping[str, Sequence[Value]]) -> str:
    if name := best_text(said.get(_NAME, ()), _LONGEST_NAME):
        return name
    given, family, nick, label = (best_text(said.get(term, ()), _LONGEST_NAME) for term in _OTHER_NAMES)
    return tidy(f"{given} {family}", _LONGEST_NAME) or nick or label


def _as_hash(value: Value) -> str | None:
    digits = "".join(_text(value).split()).lower()
    return digits if _SHA1.fullmatch(digits) and digits not in _NOBODY else None


def _mailboxes(value: Value, url: str) -> Iterator[str]:
    text = _text(value)
    if isinstance(value, str):
        # Without `mailto:`, a mailbox was resolved as if it were a file beside the document.
        text = unquote(text.removeprefix(url.rpartition("/")[0] + "/"))
    for part in _BETWEEN_MAILBOXES.split(text.partition("?")[0]):
        if (mailbox := as_mailbox(part)) and mailbox.isprintable() and len(mailbox) <= _LONGEST_MAILBOX:
            yield mailbox
