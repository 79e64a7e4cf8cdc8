"""Changing any number of the user's private opinions, and storing them once."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain

from foafrec.model.documents import Recommendation
from foafrec.model.subjects import Subject
from foafrec.publish.people_index import PeopleIndex
from foafrec.publish.targets import Target, spellings
from foafrec.store import Store
from foafrec.store.private import private_opinions, save_private


class PrivateOpinions:
    def __init__(self, store: Store, me: str) -> None:
        self._store, self._me = store, me
        self._stored = private_opinions(store, me)
        self._held: dict[Recommendation, None] = {}
        self._subjects: frozenset[str] = frozenset()
        self._of_people: PeopleIndex[Recommendation] = PeopleIndex()
        self._of_things: dict[str, list[Recommendation]] = defaultdict(list)
        self._spellings = cache(partial(spellings, store))
        for said in self._stored:
            self.add(said)

    def add(self, said: Recommendation) -> None:
        self._held[said] = None
        if said.subject not in self._subjects:
            self._subjects |= {said.subject}
        if said.expert:
            self._of_people.add(said.expert, said)
        else:
            self._of_things[said.about].append(said)

    def forget(self, target: Target, subject: Subject) -> bool:
        """Drop the opinions of the target in this subject, and return whether there were any."""
        # The user may have described the same person differently in each opinion.
        people = {said.expert for said in self._of_people.of(target.person) if said in self._held}
        meant = {
            said
            for said in chain(self._of_things[target.about], *map(self._of_people.of, people))
            if said in self._held
            and said.referral == target.referral
            and said.subject in self._spellings(self._subjects)(subject)
        }
        for said in meant:
            del self._held[said]
        return bool(meant)

    def save(self) -> None:
        stored = set(self._stored)
        gone, new = stored - self._held.keys(), [said for said in self._held if said not in stored]
        if gone or new:
            save_private(self._store, self._me, *new, withdrawn=gone)


@contextmanager
def changing_private(store: Store, me: str) -> Iterator[PrivateOpinions]:
    with store.transaction():
        yield (opinions := PrivateOpinions(store, me))
        opinions.save()
