"""What a question is asked against (the facts, the user's decisions and the time), and whom it means."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from foafrec.ask.decisions import file_url, load_decisions
from foafrec.ask.facts import StoreFacts
from foafrec.ask.loaded import LoadedStore
from foafrec.dates import When, parse_time
from foafrec.errors import NotFound, did_you_mean
from foafrec.identity import lookup
from foafrec.identity.directory import Directory
from foafrec.identity.key_changes import KeyChanges, corrected_walk
from foafrec.identity.opinions import HeldOpinions, OpinionSelector
from foafrec.identity.people import Identities
from foafrec.identity.walk import Walk
from foafrec.model.documents import Verdict
from foafrec.model.facts import StoredDocument
from foafrec.model.people import HASHED, Person, mailbox_hash
from foafrec.store import Store
from foafrec.store.private import own_signers
from foafrec.store.status import DocumentStatus, status_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from foafrec.identity.graph import OpinionGraph  # it imports networkx, which only a ranking needs

_LISTED = 10


class Options(TypedDict, total=False):
    """What every question takes. One that is left out, or None, comes from the store's settings."""

    method: str | None
    mapping_rule: str | None
    base_rate: float | None
    since: When | None
    """Count only the opinions from then on. Default: all."""


@contextmanager
def asking(store: Store, options: Options | None = None) -> Iterator["Context"]:
    """The context of one question, in a read transaction."""
    with store.transaction(write=False):
        yield (context := Context.of(store, **options or {}))
    if isinstance(store, LoadedStore):
        store.keep(context.graphs)


class Context:
    def __init__(self, facts: StoreFacts, directory: Directory, now: float, options: Options) -> None:
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"There is no argument {unknown[0]!r}. The options of any question are: {known}.")
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        self.since = parse_time(given.pop("since"), now) if "since" in given else None
        self.settings = replace(facts.store.settings, **given)
        self.facts, self.store, self.directory, self.now = facts, facts.store, directory, now
        self.graphs: dict[str, OpinionGraph] = {}
        """Those that were made for this question, by subject."""
        self.executor: Executor | None = None
        """For evaluating several subjects at once."""
        self._full_walks: dict[tuple[str, bool], Walk] = {}

    @classmethod
    def of(cls, store: Store, *, private: bool = True, **options: Unpack[Options]) -> "Context":
        """The store as it is now. Use it in a transaction. `private=False` leaves out private opinions."""
        now = time.time()
        if isinstance(store, LoadedStore):
            return cls(*store.for_question(now), now, options)
        facts = StoreFacts(store)
        return cls(facts, Directory(facts, load_decisions(store, private=private), now), now, options)

    def walk(
        self, viewer: str, selector: OpinionSelector, before: Mapping[str, HeldOpinions]
    ) -> tuple[Walk, KeyChanges]:
        """Whom the viewer hears in one subject."""
        first = Walk(self.directory, selector, viewer, self.private_documents(viewer), before)
        return corrected_walk(first, partial(self._full_walk, viewer))

    def spare_graph(self, subject: str) -> "OpinionGraph | None":
        """One that an earlier question has finished with."""
        return self.store.spare_graphs.pop(subject, None) if isinstance(self.store, LoadedStore) else None

    def identities_for(self, viewer: str, *, private: bool = True) -> Identities:
        """Who is who to a viewer, in all subjects together."""
        walk: Callable[[], Walk] = partial(self._full_walk, viewer, private)
        return Identities(corrected_walk(walk(), walk)[0])

    def _full_walk(self, viewer: str, private: bool = True) -> Walk:
        if (viewer, private) not in self._full_walks:
            own = self.private_documents(viewer) if private else []
            self._full_walks[viewer, private] = Walk(
                self.directory, OpinionSelector(self.directory), viewer, own
            )
        return self._full_walks[viewer, private]

    def private_documents(self, viewer: str) -> list[StoredDocument]:
        """The user's are theirs under whichever key or name they were given."""
        if not (documents := list(filter(self.directory.counts, self.facts.private))):
            return []
        signers = {viewer, *self.directory.claims(viewer)}
        if any(x.signer not in signers for x in documents) and viewer == self.user_if_known:
            signers.update(own_signers(self.store, viewer))
        return [document for document in documents if document.signer in signers]

    @cached_property
    def identities(self) -> Identities | None:
        """Who is who to the user, if it is known who that is."""
        return self.identities_for(self.user_if_known) if self.user_if_known else None

    @property
    def corrected_directory(self) -> Directory:
        """With what the user's network shows of key changes. It takes a walk in all subjects."""
        return self.identities.walk.directory if self.identities else self.directory

    def earlier_keys(self, key: str) -> set[str]:
        """The key, and those whose blocks and distrust it has taken over, as the user sees it."""
        if not (user := self.user_if_known) or not self.identities:
            return {key}
        heirs = KeyChanges(self.identities.walk, partial(self._full_walk, user)).heirs
        return {key, *(old for old in heirs if key in heirs[old])}

    def viewer(self, text: str | None) -> str:
        """The key or identifier of `--as`, else of the user."""
        return self.find(text) if text else self.user

    @cached_property
    def user(self) -> str:
        """The key or identifier of `me`, else the only signed seed's signer."""
        directory = self.directory
        signers = sorted(filter(directory.signed_by, directory.signers(self.facts.seeds)))
        if me := self.store.settings.me:
            found = self._authors(self.candidates(me, preface="The setting `me` names nobody. "))
            if len(found) > 1 and len(signers) == 1:
                found = self._settle(me, found, self.identities_for(signers[0], private=False))
            return self.only(me, found.intersection(signers) or found)
        if len(signers) == 1:
            return signers[0]
        if signers:
            listing = self._listing(set(signers))
            raise NotFound(f"Several people signed the seeds. Choose with --as, or set `me`:\n{listing}")
        raise NotFound(self._why_no_viewer())

    @cached_property
    def user_if_known(self) -> str | None:
        try:
            return self.user
        except NotFound:
            return None

    def _why_no_viewer(self) -> str:
        if not (seeds := self.facts.seeds):
            step = (
                "Choose someone with --as." if self.facts.has_tables else "Start with `foafrec crawl SEED`."
            )
            return f"There is no viewer, because the store has no seed. {step}"
        lines = [f"  {seed}: {self.trouble_at([seed]) or 'expired, revoked or blocked'}" for seed in seeds]
        advice = "Fix the seed and crawl again, or choose someone with --as."
        return "\n".join(["There is no viewer, because no seed is validly signed:", *lines[:_LISTED], advice])

    def status_at(self, links: Iterable[str]) -> DocumentStatus | None:
        """That of the last of these URLs that has been visited."""
        found = (status_of(self.store, url) for url in reversed(self.directory.resolve(links)))
        return next(filter(None, found), None)

    def trouble_at(self, links: Iterable[str]) -> str:
        """Its verdict in words, unless it is `valid`."""
        if not (found := self.status_at(links)):
            return "not crawled yet"
        return "" if found.verdict == Verdict.VALID else f"{found.verdict}. {found.reason}".rstrip(". ")

    def find(self, text: str) -> str:
        """The key, or else the identifier, that `text` means. The user's trust settles rival claims."""
        found = self._authors(self.candidates(text))
        doubtful = len(found) > 1 or any(change.new in found for change in self.facts.key_changes)
        return self.find_as_user(text) if doubtful else self.only(text, found)

    def find_as_user(self, text: str) -> str:
        """The same, and sure not to be led from one person to another's key. It walks the user's network."""
        found = self._authors(self.candidates(text, self.corrected_directory))
        if len(found) > 1 and self.identities:
            found = self._settle(text, found, self.identities)
        return self.only(text, found)

    def candidates(self, text: str, directory: Directory | None = None, *, preface: str = "") -> set[str]:
        directory = directory or self.directory
        found = lookup.candidates(directory, text)
        if not found and os.path.isfile(text):  # noqa: PTH113 - a long name is no error here
            found = lookup.candidates(directory, file_url(text))
        if not found:
            hint = did_you_mean(lookup.near_names(directory, text))
            raise NotFound(
                f'{preface}No verified document mentions "{text}".{hint}\n'
                "Give a mailbox, fingerprint, WebID, document URL or name. "
                "`foafrec status` lists the documents that do not count."
            )
        return found

    def _authors(self, found: set[str]) -> set[str]:
        """Without the identifiers that have nothing to say, if a key among them claims them."""
        self.facts.signed_by.load(found)
        keys = list(filter(self.directory.signed_by, found))
        claimed = set().union(*map(self.directory.claims, keys)) if len(keys) < len(found) else set()
        return {x for x in found if x not in claimed or self.facts.tables_by[x]}

    def _settle(self, text: str, found: set[str], people: Identities) -> set[str]:
        """The keys and identifiers among `found` that are vouched for as `text`, or at least were met."""
        if node := people.best_known_as(lookup.identifier_typed(self.directory, text) or ""):
            return {people.key(node)}
        return {people.key(node) for node in met_as(text, found, people)} or found

    def only(self, text: str, found: set[str]) -> str:
        """The one among `found` whom `text` means: someone in the user's own tables, or the best named."""
        if len(found) > 1:
            identifier = lookup.identifier_typed(self.directory, text)
            if identifier is None:
                found = lookup.best_named(text, {x: self.described(x).name for x in found})
            elif identifier in found and self.facts.tables_by[identifier]:
                return identifier
        if len(found) > 1:
            raise NotFound(
                f'Several people or keys answer to "{text}". Give the ID of the one that you mean, '
                f"or settle it with `foafrec keys pin`:\n{self._listing(found)}"
            )
        return next(iter(found))

    def _listing(self, found: set[str]) -> str:
        people = sorted((self.described(x) for x in sorted(found)[:_LISTED]), key=lambda person: person.name)
        lines = [f"  {person.id}  {person.name}  {person.url}".rstrip() for person in people]
        return "\n".join([*lines, f"  and {len(found) - _LISTED:,} more"] if len(found) > _LISTED else lines)

    def described(self, handle: str) -> Person:
        """A key or identifier by its own account, or anyone's: for those whom the viewer does not hear."""
        directory = self.directory
        if self.facts.keys[handle]:
            urls = (document.url for document in directory.signed_by(handle))
            return Person(handle, directory.own_name(handle) or handle, min(urls, default=""))
        return Person(handle, lookup.given_name(directory, handle) or handle)

    def mailbox(self, identifier: str) -> str:
        """What to call someone who is known by a hash alone. Results for others never give the mailbox."""
        known = self.directory.decisions.include_private and self.facts.mailboxes[identifier]
        return known or f"mailbox {identifier.removeprefix(HASHED)[:8]}"

    def as_typed(self, identifier: str, keys: tuple[str, ...]) -> str:
        """An identifier as a user would type it: the mailbox itself, if one of these keys gives it."""
        mailboxes = (x for key in keys if (held := self.facts.keys[key]) for x in held.mailboxes)
        return next((x for x in mailboxes if HASHED + mailbox_hash(x) == identifier), identifier)


def met_as(text: str, found: set[str], people: Identities) -> set[str]:
    """The nodes of those among `found` whom the viewer knows of, and knows best by this name."""
    met = {node: people.person(node).name for node in map(people.find, found) if node}
    return lookup.best_named(text, met)
