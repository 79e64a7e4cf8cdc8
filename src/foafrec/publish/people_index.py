"""Finding descriptions of one person among thousands, without comparing each."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from foafrec.model.people import Mention, handles_of, same_person

T = TypeVar("T")


class PeopleIndex(Generic[T]):
    """Values, each filed under a description of a person. They come back in the order of their adding."""

    def __init__(self, entries: Iterable[tuple[Mention, T]] = ()) -> None:
        self.entries: list[tuple[Mention, T]] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        for person, value in entries:
            self.add(person, value)

    def add(self, person: Mention, value: T) -> None:
        for handle in handles_of(person).union(person.links):
            self._places[handle].append(len(self.entries))
        self.entries.append((person, value))

    def near(self, person: Mention) -> list[tuple[Mention, T]]:
        """The entries that share a mailbox, key, WebID or link with `person`."""
        places = {
            x for handle in handles_of(person).union(person.links) for x in self._places.get(handle, ())
        }
        return [self.entries[place] for place in sorted(places)]

    def of(self, person: Mention | None) -> list[T]:
        """The values of those who are the `same_person`."""
        return [value for other, value in self.near(person) if same_person(person, other)] if person else []
