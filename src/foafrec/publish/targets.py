"""Whom or what the user means, and how much of that a public document may say."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from foafrec.ask.people import PersonLookup
from foafrec.crawl import Verification, take_in, verify_document
from foafrec.errors import FoafrecError, InvalidValue
from foafrec.model.documents import Verdict
from foafrec.model.hosts import is_reserved
from foafrec.model.people import (
    Mention,
    as_fingerprint,
    as_mailbox,
    handles_of,
    has_mailbox,
    mailbox_hash,
    mention_of,
    same_person,
)
from foafrec.model.subjects import PLAIN_SUBJECT, Subject, fold_label
from foafrec.model.urls import document_url
from foafrec.publish.folder import publishable
from foafrec.publish.people_index import PeopleIndex
from foafrec.store import Store
from foafrec.store.facts import successions
from foafrec.store.usage import named_expert
from foafrec.subjects.labels import labels_of
from foafrec.web import as_url

_IRI = re.compile(r'[a-zA-Z][a-zA-Z0-9+.-]+:[^\s<>"{}|^`\\\x00-\x1f\ud800-\udfff]+')
_MOST_SECOND_DOCUMENTS = 4


class Target(NamedTuple):
    """A person, or a thing with its maker or, if it is a recommendation, the person whom it is about."""

    person: Mention | None = None
    about: str = ""
    maker: Mention | None = None
    endorsed: Mention | None = None
    referral: bool = False
    """Whether it is the person's recommendations that are judged."""


class Finder:
    """Finds the people whom the user means.

    `known` are the people whom the user has described. What the user should hear of goes in `warnings`.

    How the user has described those `known_privately` must not come out. With `private`, people are
    sought for a private opinion.
    """

    def __init__(
        self,
        store: Store,
        known: Iterable[Mention],
        known_privately: Sequence[Mention] = (),
        *,
        private: bool = False,
    ) -> None:
        self._store, self._stored = store, PersonLookup(store)
        self._take_in = cache(partial(take_in, store, private=private))
        self._known = PeopleIndex((person, person) for person in known)
        self._known_privately = PeopleIndex((person, person) for person in known_privately)
        self.warnings: list[str] = []

    def fetch(self, texts: Iterable[str]) -> None:
        """Store the documents among these first, since a look-up after each would walk the network again."""
        for source in filter(_is_document, map(str.strip, texts)):
            with suppress(FoafrecError):  # `person` reports it
                self._take_in(source)

    def know(self, person: Mention) -> None:
        """Add to the people whom the user has described."""
        self._known.add(person, person)

    def person(self, text: str, *, fingerprint: str | None = None) -> Mention:
        """A document is fetched and verified. `fingerprint` is the key that the user knows to be theirs."""
        text, expected = text.strip(), as_fingerprint(fingerprint or "")
        if fingerprint is not None and not expected:
            raise InvalidValue(f'"{fingerprint}" is not a full fingerprint, which has 40 or 64 digits.')
        person = self._author_of(text, expected) if _is_document(text) else self.known_person(text)
        if expected and expected not in person.fingerprints:
            return person._replace(
                fingerprints=(expected,), links=() if person.fingerprints else person.links
            )
        return person

    def known_person(self, text: str) -> Mention:
        """With no network: by the user's own words if they have any, and else by the store."""
        typed = mention_of(as_url(text) if Path(text).suffix and os.path.isfile(text) else text)  # noqa: PTH113
        by_name = bool(typed.name and typed.webid)
        own = _fullest_first(
            person
            for person, _ in (self._known.entries if by_name else self._known.near(typed))
            if (by_name and person.name.casefold() == typed.name.casefold()) or same_person(typed, person)
        )
        if own and all(same_person(own[0], person) for person in own):
            return own[0]._replace(mailboxes=typed.mailboxes or own[0].mailboxes)
        found = self._stored.find(text) if by_name else self._stored.find_if_known(text) or typed
        if self._known_privately.of(found):
            keys = () if found.hashes or found.mailboxes or found.webid else found.fingerprints
            found = found._replace(name="", fingerprints=keys, links=())
        if typed.fingerprints:  # the key is meant, whatever mailbox it claims
            return Mention(found.name, fingerprints=typed.fingerprints, links=found.links)
        found = next((person for person in _fullest_first(self._known.of(found)) if person.links), found)
        return found._replace(mailboxes=typed.mailboxes or found.mailboxes)

    def endorsed_by(self, iri: str) -> Mention | None:
        """Whom the recommendation of this name is about, if it is one. A stored version is the one meant."""
        url = document_url(iri)
        if not url or "#" not in iri:
            return None
        if stored := named_expert(self._store, url, iri):
            return stored
        if not is_reserved(url):
            seen = verify_document(url, self._store.settings)
            experts = (said.expert for said in seen.content.recommendations if said.iri == iri)
            if seen.counts and (expert := next(experts, None)):
                return expert
        self.warnings.append(
            f"No signed recommendation of a person is named {iri}, so it is rated as a thing."
        )
        return None

    def _author_of(self, source: str, expected: str | None) -> Mention:
        seen = self._take_in(source)
        if seen.verdict is Verdict.UNSIGNED:
            seen = self._signed_document_beside(seen) or seen
        author = seen.content.author
        if seen.verdict is Verdict.UNSIGNED:
            self.warnings.append(f"{source} is not signed, so it names no key and gives no opinions for now.")
            return self._keyless(source, seen)
        if not (seen.counts or seen.verdict is Verdict.KEY_CHANGED) or seen.key is None:
            raise FoafrecError(
                f"{source} does not verify ({seen.verdict}): {seen.reason.rstrip('.')}.\n"
                "Nothing was recorded. To recommend its author all the same, give their mailbox."
            )
        key = seen.key
        # One mailbox only: the user vouches for whatever is recorded, and a key may claim any number.
        claimed = [box for box in key.mailboxes if has_mailbox(author, box)]
        mailboxes = tuple((claimed or key.mailboxes)[:1])
        person = Mention(author.name or key.name, mailboxes, (), (key.fingerprint,), links=(seen.url,))
        if expected and expected != key.fingerprint:
            raise FoafrecError(
                f"{source} is signed by {key.fingerprint}, not {expected}. Nothing was recorded."
            )
        if not expected and (doubt := self._doubt(person, seen.verdict)):
            raise FoafrecError(
                f"{source} is signed by {key.fingerprint}, but {doubt}. Nothing was recorded.\n"
                "If they tell you that this key is theirs, add --fingerprint with it. "
                "If it is an impostor's, give the fingerprint in place of the URL, to rate the key alone."
            )
        return person

    def _doubt(self, person: Mention, verdict: Verdict) -> str:
        """Why the user should not vouch for this key without saying so."""
        rivals = _fullest_first(x for x, _ in self._known.near(person))
        rivals += filter(None, map(self._stored.find_if_known, person.mailboxes))
        for rival in rivals:
            if rival.fingerprints and person.fingerprints[0] not in self._with_successors(rival.fingerprints):
                return f"you know {(*person.mailboxes, 'its author')[0]} by the key {rival.fingerprints[0]}"
        return "another key signed it before" if verdict is Verdict.KEY_CHANGED else ""

    def _with_successors(self, fingerprints: Sequence[str]) -> list[str]:
        """These keys, and those that took over from them by hand-overs that both keys signed."""
        keys, changes = list(fingerprints), successions(self._store)
        for key in keys:
            if (change := changes.get(key)) and change.accepted and change.new not in keys:
                keys.append(change.new)
        return keys

    def _keyless(self, source: str, seen: Verification) -> Mention:
        author = seen.content.author
        person = Mention(author.name, author.mailboxes[:1], links=(seen.url,))
        if urlsplit(source).fragment and document_url(source):
            person = next((x for x in seen.content.people if x.webid == source), author)
            person = Mention(person.name if person.webid == source else "", webid=source, links=(seen.url,))
        elif not person.mailboxes:
            person = person._replace(hashes=author.hashes[:1])
        if any(x.fingerprints and seen.url not in x.links for x in self._known.of(person)):
            raise FoafrecError(
                f"{source} is not signed, and claims the mailbox of someone whose key you know. "
                "Nothing was recorded. To recommend that person, give their mailbox."
            )
        return person

    def _signed_document_beside(self, profile: Verification) -> Verification | None:
        """The signed document that `init` put beside an older FOAF file, and that the file links to."""
        folder = profile.url.rpartition("/")[0] + "/"
        beside = [url for url in profile.content.own_links if url.rpartition("/")[0] + "/" == folder]
        for url in beside[:_MOST_SECOND_DOCUMENTS]:
            seen = verify_document(url, self._store.settings)
            if seen.counts and same_person(seen.content.author, profile.content.author):
                return self._take_in(url)
        return None


def _fullest_first(people: Iterable[Mention]) -> list[Mention]:
    return sorted(people, key=lambda person: (not person.fingerprints, not person.links))


def as_thing(text: str) -> str:
    """The IRI that the user typed, or that of a file."""
    text = text.strip().removeprefix("<").removesuffix(">")
    if _IRI.fullmatch(text) and (document_url(text) or not text.lower().startswith("http")):
        return text
    path, mark, fragment = text.partition("#")
    if os.path.isfile(path):  # noqa: PTH113
        return as_url(path) + mark + fragment
    raise InvalidValue(f'"{text}" is not an IRI. Give a full one, such as https://example.org/article.')


def public_iri(iri: str, folder: Path) -> str:
    if not iri.lower().startswith("mailto:") and (public := publishable(iri, folder)):
        return public
    raise InvalidValue(
        f"{iri} cannot be published: it would give away a local path, a mailbox or a password. "
        "Give a public URL, or use --private."
    )


def public_person(person: Mention, folder: Path, warnings: list[str]) -> Mention:
    """With hashes for mailboxes, and no URL that makes sense only on this machine."""
    links = [publishable(link, folder) for link in person.links]
    webid = publishable(person.webid, folder) if _IRI.fullmatch(person.webid) else None
    public = Mention(
        "" if "@" in person.name else person.name,
        hashes=tuple(sorted(set(person.hashes) or set(map(mailbox_hash, person.mailboxes)))),
        fingerprints=person.fingerprints,
        webid=webid or "",
        links=tuple(filter(None, links)),
    )
    if not (handles_of(public) or public.links or public.webid):
        raise InvalidValue(
            f"{person.name or 'That person'} has no mailbox, key or public URL to be known by. "
            "Give one, or use --private."
        )
    if not public.name:
        warnings.append("They are published without a name. --name gives one.")
    if None in links:
        warnings.append(
            "The path of their document is not published. Give its URL, so that others can find it."
        )
    return public


def _is_document(text: str) -> bool:
    if document_url(text):
        return True
    looks_like_one = "/" in text or text.lower().endswith((".ttl", ".rdf"))
    return not as_mailbox(text) and (os.path.isfile(text) or (looks_like_one and " " not in text))  # noqa: PTH113


def spellings(store: Store, used: Collection[str]) -> Callable[[Subject], set[str]]:
    """For a subject: its URI, and those `used` by the user that its label makes the same subject."""
    labels = {uri: fold_label(label) for uri, label in labels_of(store, used).items()}

    def alike(subject: Subject) -> set[str]:
        named = {uri for uri, label in labels.items() if label == fold_label(subject.label)} | {subject.uri}
        terms = {uri for uri in named if not uri.startswith(PLAIN_SUBJECT)}
        # With two meanings for "Java", the label alone must not join them.
        return named if len(terms) < 2 else {subject.uri}

    return alike
