"""Questions about a repository's folder, which are answered in a store of their own.

Anyone can write a trailer or a `.mailmap`. So a folder's opinions are put in an empty store in memory, where
they meet no signed document, key or pin, and the question goes on there as for any other source.
"""

import weakref
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from foafrec.ask.context import Context
from foafrec.ask.contributors import RepositoryPeople, ambiguity
from foafrec.ask.facts import StoreFacts
from foafrec.errors import NotFound, did_you_mean
from foafrec.identity import lookup
from foafrec.identity.directory import Directory
from foafrec.model.documents import SourceKind
from foafrec.model.people import Person
from foafrec.model.repositories import PROJECT, Folder, PairEvidence, unpack_evidence, with_ancestors
from foafrec.sources.git.opinions import MOST_OPINIONS, draw_opinions
from foafrec.sources.git.source import FolderSource
from foafrec.store import Store
from foafrec.store.repositories import cited_commits, contributors, stored_folder
from foafrec.store.tables import replace_source

_CLEARLY_MORE = 3
"""A shared name means the one who has this many times the evidence of any other in the folder."""


class FolderHistory(RepositoryPeople):
    """What the store has on one folder, and on the people of its repository."""

    def __init__(self, store: Store, repository: str, path: str) -> None:
        super().__init__(store, repository)
        self.path = path

    def with_parents(self) -> Iterator[Folder]:
        return filter(
            None, (stored_folder(self.store, self.repository, x) for x in with_ancestors(self.path))
        )

    def source(self, viewer: int = PROJECT, *, titles: bool = True, borrow: bool = True) -> FolderSource:
        """The opinions, as `viewer` has them. A commit's title is not for publishing."""
        opinions = draw_opinions(islice(self.with_parents(), None if borrow else 1), viewer)
        people = contributors(self.store, self.repository, {x for drawn in opinions for x in drawn[:2]})
        cited = {n for drawn in opinions if drawn.grounds for n in drawn.grounds.evidence.examples}
        commits = cited_commits(self.store, self.repository, cited)
        if not titles:
            commits = {number: commit._replace(title="") for number, commit in commits.items()}
        return FolderSource(self.repository, self.path, opinions, people, commits)

    @cached_property
    def evidence(self) -> dict[int, list[PairEvidence]]:
        """By the person whom it is about."""
        found, folder = defaultdict(list), next(self.with_parents())
        for evidence in unpack_evidence(folder.opinions + folder.referrals):
            found[evidence.rated].append(evidence)
        return found

    def only(self, text: str, found: set[int]) -> int:
        if not found:
            hint = did_you_mean(lookup.closest(text, (x.name for x in self.people.values())))
            raise NotFound(
                f'Nobody in the repository {self.repository} is called "{text}".'
                + (hint or " Give a name or a mailbox from its history.")
            )
        weights = {number: sum(x.weight for x in self.evidence[number]) for number in sorted(found)}
        first, *rest = sorted(weights, key=lambda number: -weights[number])
        namesakes = len({self.people[number].name.casefold() for number in found}) == 1
        if not rest or (namesakes and weights[first] > _CLEARLY_MORE * weights[rest[0]]):
            return first
        raise ambiguity(text, [self.people[number] for number in (first, *rest)])


class FolderContext(Context):
    """Of the user's decisions, only blocks apply."""

    def __init__(self, outer: Context, history: FolderHistory, viewer: int = PROJECT) -> None:
        self._history, decided = history, outer.directory.decisions
        source = history.source(viewer, titles=decided.include_private)
        store = Store(":memory:", outer.settings)
        weakref.finalize(self, store.db.close).atexit = False
        parts = ((rater, source.content(rater)) for rater in source.by_rater)
        replace_source(store, source.kind, history.repository, parts)
        blocked = [
            history.people[history.numbers[x]].identifier for x in decided.blocked if x in history.numbers
        ]
        decided = decided._replace(pins={}, keyring={}, blocked=blocked, own_document="")
        facts = StoreFacts(store)
        super().__init__(facts, Directory(facts, decided, outer.now), outer.now, {"since": outer.since})
        project = SourceKind.GIT.url(history.repository)
        self.author = project if viewer == PROJECT else history.people[viewer].identifier

    def candidates(self, text: str, directory: Directory | None = None, *, preface: str = "") -> set[str]:
        history = self._history
        found = history.candidates(text)
        return {history.people[number].identifier for number in found or [history.only(text, found)]}

    def only(self, text: str, found: set[str]) -> str:
        history = self._history
        if not (numbers := {history.numbers[x] for x in found if x in history.numbers}):
            return super().only(text, found)
        return history.people[history.only(text, numbers)].identifier

    def described(self, handle: str) -> Person:
        if number := self._history.numbers.get(handle):
            return Person(handle, self._history.people[number].name)
        return super().described(handle)

    def why_unrated(self, node: str, name: str, label: str) -> str:
        evidence = self._history.evidence[self._history.numbers.get(node, PROJECT)]
        if not evidence:
            return f'{name} has written and reviewed no commit in "{label}".'
        if all(x.referral for x in evidence):
            return f'{name} has only accepted commits in "{label}", which makes them heard but not an expert.'
        return (
            f'The commits that {name} wrote or reviewed in "{label}" are too few or too old to count: '
            f"only a folder's {MOST_OPINIONS} weightiest opinions do."
        )
