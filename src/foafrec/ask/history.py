"""What crawls have found changed, among the people whom one viewer can reach."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Annotated, NamedTuple, TypedDict

from foafrec.ask.context import Context, asking, met_as
from foafrec.dates import When, parse_time
from foafrec.errors import NotFound
from foafrec.identity import lookup
from foafrec.identity.opinions import thing_node
from foafrec.identity.people import Identities
from foafrec.logic import Opinion
from foafrec.model.json_types import (
    Constraint,
    OpinionJson,
    PersonJson,
    SubjectJson,
    Timestamp,
    json_of,
)
from foafrec.model.people import Person, identifier_of
from foafrec.model.subjects import ANY_SUBJECT, Subject
from foafrec.store import Store
from foafrec.store.copies import load_mention
from foafrec.store.history import NEW, Edit, Event, edits_of, events_since, opinions_at
from foafrec.subjects import find_subject, label_of, relevance


class ChangeJson(TypedDict):
    at: Timestamp
    """When a crawl saw it."""
    kind: Annotated[str, Constraint(enum=["added", "changed", "withdrawn", "document", "key"])]
    author: PersonJson
    person: PersonJson | None
    """Whom the opinion is of. For a rated thing, its maker or else the thing."""
    subject: SubjectJson | None
    opinion: OpinionJson | None
    previous: OpinionJson | None
    comment: str
    referral: bool
    about: str
    """The thing that was rated, if any."""
    url: str
    state: str
    """Of a document or key: the document's verdict from then on, or `new` or `moved`."""
    reason: str


class ChangeSeen(NamedTuple):
    """The fields are those of `ChangeJson`."""

    at: float
    kind: str
    author: Person
    url: str
    state: str = ""
    reason: str = ""
    person: Person | None = None
    subject: Subject | None = None
    opinion: Opinion | None = None
    previous: Opinion | None = None
    comment: str = ""
    referral: bool = False
    about: str = ""


class Changes(NamedTuple):
    viewer: Person
    since: float
    changes: tuple[ChangeSeen, ...]
    """The newest first."""

    def records(self) -> list[ChangeJson]:
        """The `changes` of `--json`."""
        return [json_of(ChangeJson, change) for change in self.changes]


def changes(
    store: Store,
    *,
    since: When = "1w",
    viewer: str | None = None,
    subject: str | None = None,
    person: str | None = None,
) -> Changes:
    """What crawls have found changed. `person` keeps what they changed, and the opinions of them."""
    with asking(store) as context:
        now = context.now
        start = max(parse_time(since, now), now - store.settings.history_seconds)
        history = _History(context, context.identities_for(context.viewer(viewer)))
        found = list(history.since(start))
        if subject or person:
            found = list(history.narrowed(found, subject, person))
        return Changes(history.named(history.people.node(history.walk.viewer)), start, tuple(found))


class _History:
    def __init__(self, context: Context, people: Identities) -> None:
        self._context, self._store = context, context.store
        self.people, self.walk, self._directory = people, people.walk, people.walk.directory
        self._seeds = set(self._directory.resolve(context.facts.seeds))
        self._whom = cache(self._find_whom)
        self._subject = cache(lambda uri: Subject(uri, label_of(self._store, uri)))
        self._unmet: dict[str, Person] = {}
        """By identifier: those of whom the viewer hears no more, or only through a withdrawn opinion."""

    def since(self, start: float) -> Iterator[ChangeSeen]:
        facts, events = self._directory.facts, events_since(self._store, start)
        facts.signings.load(event.url for event in events.values())
        former_keys = {(change.url, change.old) for change in facts.key_changes}
        for number, event in events.items():
            if not (owner := self._owner(event.url)):
                continue
            author = self.named(self.people.node(owner))
            if event.kind:
                yield ChangeSeen(event.at, event.kind, author, event.url, event.state, event.reason)
            # Whoever takes over a URL does not speak for its owner.
            if event.signer == owner or (event.url, event.signer) in former_keys:
                yield from (self._of_opinion(event, author, x) for x in edits_of(self._store, number))

    def narrowed(
        self, found: list[ChangeSeen], subject: str | None, person: str | None
    ) -> Iterator[ChangeSeen]:
        """A new document is kept if it now holds an opinion that would be."""
        near = [document.id for document in self.walk.documents[self.walk.viewer]]
        asked = find_subject(self._store, subject, near=near) if subject else None
        subjects = asked and {asked.uri, ANY_SUBJECT, *relevance(self._store, asked.uri, near=near).shared}
        node = person and self._find(person)

        def wanted(change: ChangeSeen) -> bool:
            in_subject = not subjects or bool(change.subject and change.subject.uri in subjects)
            return in_subject and (not node or node in (change.author.id, change.person and change.person.id))

        for change in found:
            if wanted(change):
                yield change
            elif change.state == NEW:
                event = Event(change.at, change.url, self.people.key(change.author.id))
                held = opinions_at(self._store, event.url, event.signer)
                if any(wanted(self._of_opinion(event, change.author, x)) for x in held):
                    yield change._replace(subject=asked)

    def named(self, node: str) -> Person:
        person = self.people.person(node)
        return person._replace(name=self._context.described(node).name) if person.name == node else person

    def _owner(self, url: str) -> str | None:
        """The key that is heard, and whose own URL this is. Anyone can serve a copy, or swap one."""
        signers = (x.signer for x in self._directory.facts.signings[url] if x.signer in self.walk.documents)
        owners = [key for key in signers if url in self._seeds or url in self._own_urls(key)]
        return max(owners, key=self.walk.trust.__getitem__, default=None)

    def _own_urls(self, key: str) -> Collection[str]:
        """Its documents, and the links that they or its best voucher give, which may be dead."""
        facts, documents = self._directory.facts, self.walk.documents[key]
        vouched = next((x.links for x in self.walk.bindings.by_key.get(key, ()) if x.links), ())
        linked = (url for document in documents for url in facts.contents[document.id].own_links)
        if key in self._directory.seeded:  # the upload of the user's own file would repeat its changes
            vouched = ()
        return self._directory.resolve([*(x.url for x in documents), *vouched, *linked])

    def _of_opinion(self, event: Event, author: Person, edit: Edit) -> ChangeSeen:
        return ChangeSeen(
            event.at,
            "withdrawn" if not edit.opinion else "changed" if edit.previous else "added",
            author,
            event.url,
            person=self._whom(edit.person) if edit.person else Person(thing_node(edit.about), edit.about),
            subject=self._subject(edit.subject),
            opinion=edit.opinion,
            previous=edit.previous,
            comment=edit.comment,
            referral=bool(edit.referral),
            about=edit.about,
        )

    def _find_whom(self, number: int) -> Person:
        mention = load_mention(self._store, number)
        if node := self.people.recognise(mention):
            return self.named(node)
        stored = self._directory.as_stored(mention)
        node = self._directory.key_of(stored) or self._directory.spelled(identifier_of(mention))
        person = Person(node, mention.name or self._context.described(node).name)
        self._unmet |= dict.fromkeys((node, *stored.identifiers), person)
        return person

    def _find(self, text: str) -> str:
        """The ID of whomever `text` means. Those whom the viewer meets, or once did, come first."""
        context, identifier = self._context, lookup.identifier_typed(self._directory, text)
        if identifier and (node := self.people.find(identifier)):
            return node
        with suppress(NotFound):
            found = context.candidates(text, self._directory)
            if len(met := met_as(text, found, self.people)) == 1:
                return met.pop()
        if identifier in self._unmet:
            return self._unmet[identifier].id
        names = {x.id: x.name for x in self._unmet.values() if lookup.is_named(text, x.name)}
        return next(iter(names)) if len(names) == 1 else self.people.node(context.find(text))
