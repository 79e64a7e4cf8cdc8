"""The store's facts, and whose view of them is taken."""

import os
import time
from collections.abc import Iterable
from functools import cached_property

from foafrec.errors import NotFound
from foafrec.identity import lookup
from foafrec.identity.directory import Directory
from foafrec.identity.opinions import OpinionSelector
from foafrec.identity.people import Identities, Person
from foafrec.identity.walk import Walk
from foafrec.model.documents import Verdict
from foafrec.model.people import HASHED, mailbox_hash
from foafrec.store import Store
from foafrec.store.copies import known_mailboxes
from foafrec.store.facts import load_facts
from foafrec.store.statements import load_statements
from foafrec.store.status import verdict_of
from foafrec.verify.keyring import valid_keys

_LISTED = 10


class Context:
    """Use it inside a transaction. With `private=False`, the user's private opinions are left out."""

    def __init__(self, store: Store, *, private: bool = True) -> None:
        self.store, self._private = store, private
        own = store.settings.document and file_url(store.settings.document)
        self.directory = Directory(
            load_facts(store, now=time.time(), keyring=valid_keys(), own_document=own, private=private)
        )
        self._surveys: dict[str, Identities] = {}

    def viewer(self, text: str | None) -> str:
        """The key or identifier of `--as`, else of `me`, else of the only signed seed's signer."""
        return self.find(text) if text else self.user

    @cached_property
    def user(self) -> str:
        signers = self._seed_signers()
        if me := self.store.settings.me:
            found = self._speakers(self.candidates(me, "The setting `me` names nobody. "))
            if len(found) > 1 and len(signers) == 1:
                found = self._settle(me, found, self._survey(signers[0]))
            return self.only(me, found.intersection(signers) or found)
        if len(signers) == 1:
            return signers[0]
        if signers:
            listing = self._listing(set(signers))
            raise NotFound(f"Several people signed the seeds. Choose with --as, or set `me`:\n{listing}")
        raise NotFound(self._why_no_viewer())

    def _seed_signers(self) -> list[str]:
        directory = self.directory
        return sorted(key for key in directory.signers(directory.facts.seeds) if key in directory.signed_by)

    def _why_no_viewer(self) -> str:
        facts = self.directory.facts
        if not facts.seeds:
            step = "Choose someone with --as." if facts.tables else "Start with `foafrec crawl SEED`."
            return f"There is no viewer, because the store has no seed. {step}"
        lines = [
            f"  {seed}: {self.trouble_at([seed]) or 'expired, revoked or blocked'}" for seed in facts.seeds
        ]
        advice = "Mend the seed and crawl again, or choose someone with --as."
        return "\n".join(["There is no viewer, because no seed is validly signed:", *lines[:_LISTED], advice])

    def verdict_at(self, links: Iterable[str]) -> tuple[Verdict, str] | None:
        """The verdict on the last of these addresses that has one, with its reason."""
        found = (verdict_of(self.store, url) for url in reversed(self.directory.addresses(links)))
        return next(filter(None, found), None)

    def trouble_at(self, links: Iterable[str]) -> str:
        """That verdict in words, unless it is `valid`."""
        if not (found := self.verdict_at(links)):
            return "not crawled yet"
        verdict, reason = found
        return "" if verdict == Verdict.VALID else f"{verdict}. {reason}".rstrip(". ")

    @cached_property
    def identities(self) -> Identities | None:
        """Whom the user hears, in any subject."""
        try:
            return self._survey(self.user)
        except NotFound:
            return None

    def _survey(self, viewer: str) -> Identities:
        if viewer not in self._surveys:
            opinions = OpinionSelector(self.directory, load_statements(self.store, None))
            self._surveys[viewer] = Identities(Walk.from_viewer(self.directory, opinions, viewer))
        return self._surveys[viewer]

    def survey_from(self, viewer: str | None) -> Identities | None:
        return self._survey(self.find(viewer)) if viewer else self.identities

    def find(self, text: str) -> str:
        """The key, or else the identifier, that `text` means. The user's context settles rival claims."""
        found = self._speakers(self.candidates(text))
        if len(found) > 1 and self.identities:
            found = self._settle(text, found, self.identities)
        return self.only(text, found)

    def candidates(self, text: str, preface: str = "") -> set[str]:
        found = lookup.candidates(self.directory, text)
        if not found and os.path.isfile(text):  # noqa: PTH113 - a long name is no error here
            found = lookup.candidates(self.directory, file_url(text))
        if not found:
            hints = " or ".join(f'"{name}"' for name in lookup.near_names(self.directory, text))
            hint = f" Did you mean {hints}?" if hints else ""
            raise NotFound(
                f'{preface}No verified document mentions "{text}".{hint}\n'
                "Give a mailbox, fingerprint, WebID, document address or name. "
                "`foafrec status` lists the documents that do not count."
            )
        return found

    def _speakers(self, found: set[str]) -> set[str]:
        """Without the identifiers that have nothing to say, if a key among them claims them."""
        keys = found & self.directory.signed_by.keys()
        claimed = set().union(*map(self.directory.claims, keys)) if len(keys) < len(found) else set()
        return {x for x in found if x not in claimed or x in self.directory.tables_by}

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
            elif identifier in found and identifier in self.directory.tables_by:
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

    def described(self, speaker: str) -> Person:
        """A key or identifier by its own account, or anyone's: for those whom the viewer does not hear."""
        directory = self.directory
        if speaker in directory.facts.keys:
            urls = (document.url for document in directory.signed_by.get(speaker, ()))
            return Person(speaker, directory.own_name(speaker) or speaker, min(urls, default=""))
        return Person(speaker, directory.given_names.get(speaker, speaker))

    def mailbox(self, identifier: str) -> str:
        """What to call someone who is known by a hash alone. Results for others never give the address."""
        digest = identifier.removeprefix(HASHED)
        return self._mailboxes.get(digest, f"mailbox {digest[:8]}")

    @cached_property
    def _mailboxes(self) -> dict[str, str]:
        return known_mailboxes(self.store) if self._private else {}

    def spelled(self, identifier: str, keys: tuple[str, ...]) -> str:
        """An identifier as a user would type it: the mailbox itself, if one of these keys gives it."""
        held = self.directory.facts.keys
        mailboxes = (mailbox for key in keys if key in held for mailbox in held[key].mailboxes)
        return next((x for x in mailboxes if HASHED + mailbox_hash(x) == identifier), identifier)


def met_as(text: str, found: set[str], people: Identities) -> set[str]:
    """The nodes of those among `found` whom the viewer knows of, and knows best by this name."""
    met = {node: people.person(node).name for node in map(people.find, found) if node}
    return lookup.best_named(text, met)


def file_url(path: str) -> str:
    """A local file's address, as a crawl spells it."""
    from foafrec.web import as_url  # slow to import, and most questions name no file

    return as_url(path)
