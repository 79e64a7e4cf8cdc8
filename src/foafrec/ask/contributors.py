"""Whom in an imported repository a user means."""

from functools import cached_property

from foafrec.errors import NotFound
from foafrec.identity import lookup
from foafrec.model.people import HASHED, identifiers_of, mailbox_hash, mention_of
from foafrec.model.repositories import Contributor
from foafrec.store import Store
from foafrec.store.repositories import contributors, imported_repositories

_LISTED = 10


class RepositoryPeople:
    def __init__(self, store: Store, repository: str) -> None:
        self.store, self.repository = store, repository

    @cached_property
    def people(self) -> dict[int, Contributor]:
        return contributors(self.store, self.repository)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By identifier. A mailbox that `.mailmap` replaces leads to its owner too."""
        people = self.people.items()
        others = {HASHED + mailbox_hash(x): n for n, person in people for x in person.other_mailboxes}
        return others | {person.identifier: number for number, person in people}

    def candidates(self, text: str) -> set[int]:
        """Whom a mailbox, ID or name may mean."""
        if (typed := mention_of(text)).mailboxes or typed.hashes:
            return {self.numbers[x] for x in identifiers_of(typed) if x in self.numbers}
        named = {str(n): x.name for n, x in self.people.items() if lookup.is_named(text, x.name)}
        return set(map(int, lookup.best_named(text, named)))


def find_contributor(store: Store, text: str) -> Contributor | None:
    """The person whom `text` means in any repository. Raises NotFound if it fits several."""
    found: dict[str, Contributor] = {}
    for repository in imported_repositories(store):
        known = RepositoryPeople(store, repository.name)
        found |= {known.people[n].identifier: known.people[n] for n in sorted(known.candidates(text))}
    if len(found) > 1:
        raise ambiguity(text, list(found.values()))
    return next(iter(found.values()), None)


def ambiguity(text: str, people: list[Contributor]) -> NotFound:
    return NotFound(
        f'Several contributors answer to "{text}". Give the mailbox of the one that you mean, or join them '
        "in .mailmap and import again:" + "".join(f"\n  {x.name} <{x.mailbox}>" for x in people[:_LISTED])
    )
