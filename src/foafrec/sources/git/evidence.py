"""Adding up a history's changes into evidence between people, folder by folder.

The constants were chosen with benchmarks/history/accuracy.py. docs/accuracy.md says on which repositories.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import exp2, sqrt
from typing import Any

from foafrec.model.repositories import EXAMPLES, PACKED_EVIDENCE, PROJECT, Folder, Pair, with_ancestors
from foafrec.settings import DAY
from foafrec.sources.git.history import Change, History

FOR_REVIEWING = 2.0
"""From the author to each reviewer, and again from whoever accepted the change."""
FOR_WRITING = 0.6
"""From whoever accepted the change to each author. Each reviewer adds half as much."""
FOR_ACCEPTING = 8.0
"""From the project, as a referral: or whoever applies patches everywhere would head every folder."""

_YEAR = 365.25 * DAY
# Half-lives, each with the part of a commit's weight that fades at that rate.
_REVIEW_FADING = {_YEAR / 4: 0.6, _YEAR: 0.4}
_WORK_FADING = {_YEAR / 4: 0.5, _YEAR: 0.4, 4 * _YEAR: 0.1}  # whoever wrote the code long ago still knows it
_ABSENCE_HALF_LIFE = _YEAR / 2
_LONG_ABSENT = 0.25

# The places in a tally, which is a list so that adding to it is quick. Example commits follow.
_WEIGHT, _REVIEWED, _WROTE, _ACCEPTED = range(4)
_FULL = 4 + EXAMPLES

_Credit = tuple[Pair, int, float]
"""A pair, the count that a change adds to, and the evidence that it adds for each unit of its weight."""


class EvidenceCounter:
    def __init__(self, history: History) -> None:
        self._history = history
        self._newest = history.changes[0].time
        self._presence = {PROJECT: 1.0}
        for change in history.changes:
            for person in (*change.authors, *change.reviewers, change.acceptor):
                if person not in self._presence:
                    absence = (self._newest - change.time) / _ABSENCE_HALF_LIFE
                    self._presence[person] = max(0.5**absence, _LONG_ABSENT)
        self._credits: dict[tuple[object, ...], list[_Credit]] = {}

    def folders(self) -> Iterator[Folder]:
        """Each folder of the newest commit. A change's number is its place in the history, from 1."""
        changes = self._history.changes
        credits = [self._credits_of(change) for change in changes]
        ages = [self._newest - change.time for change in changes]
        recency = [(_faded(age, _WORK_FADING), _faded(age, _REVIEW_FADING)) for age in ages]
        series = [(change.authors[:1], change.time // DAY) for change in changes]
        for path, shares in self._shares().items():
            # One author's commits of one day are mostly one piece of work, so n of them count as √n.
            lengths = Counter(map(series.__getitem__, shares))
            weights = {i: share / sqrt(lengths[series[i]]) for i, share in shares.items()}
            yield _folder(path, weights, recency, credits)

    def _shares(self) -> dict[str, dict[int, float]]:
        """For each folder and change, the share of the change's files that lie in the folder or under it."""
        shares: dict[str, dict[int, float]] = {path: {} for path in sorted(self._history.folders)}
        above: dict[str, list[dict[int, float]]] = {}
        for i, change in enumerate(self._history.changes):
            total = sum(change.files.values())
            for path, files in change.files.items():
                if path not in above:
                    above[path] = [shares[folder] for folder in with_ancestors(path) if folder in shares]
                for folder in above[path]:
                    folder[i] = folder.get(i, 0.0) + files / total
        return shares

    def _credits_of(self, change: Change) -> list[_Credit]:
        roles = (change.authors, change.reviewers, change.acceptor)
        if roles not in self._credits:
            summed: dict[tuple[Pair, int], float] = defaultdict(float)
            for (rater, rated, referral), count, amount in _credits(*roles):
                pair = (PROJECT if rater == rated else rater, rated, referral)
                summed[pair, count] += amount if referral else amount * self._presence[rated]
            self._credits[roles] = [(pair, count, amount) for (pair, count), amount in summed.items()]
        return self._credits[roles]


def _faded(age: float, half_lives: dict[float, float]) -> float:
    return sum([part * exp2(-age / half_life) for half_life, part in half_lives.items()])


def _credits(authors: Sequence[int], reviewers: Sequence[int], acceptor: int) -> Iterator[_Credit]:
    """The mapping from the roles in one change to evidence."""
    if acceptor != PROJECT:
        yield (PROJECT, acceptor, True), _ACCEPTED, FOR_ACCEPTING
    for author in authors:
        yield (acceptor, author, False), _WROTE, FOR_WRITING
    for reviewer in reviewers:
        yield (acceptor, reviewer, False), _REVIEWED, FOR_REVIEWING
        for author in authors:
            yield (author, reviewer, False), _REVIEWED, FOR_REVIEWING / len(authors)
            yield (reviewer, author, False), _WROTE, FOR_WRITING / 2


def _folder(
    path: str,
    weights: dict[int, float],
    recency: Sequence[tuple[float, float]],
    credits: Sequence[Sequence[_Credit]],
) -> Folder:
    tallies: dict[Pair, list[Any]] = {}
    total = 0.0
    for i, weight in weights.items():
        of_work, of_review = weight * recency[i][0], weight * recency[i][1]
        total += of_work
        for pair, count, amount in credits[i]:
            if (tally := tallies.get(pair)) is None:
                tally = tallies[pair] = [0.0, 0, 0, 0]
            tally[_WEIGHT] += amount * (of_review if count == _REVIEWED else of_work)
            tally[count] += 1
            if len(tally) < _FULL:
                tally.append(i + 1)
    opinions: list[bytes] = []
    referrals: list[bytes] = []
    for pair, tally in sorted(tallies.items(), key=lambda item: -item[1][_WEIGHT]):
        tally += [0] * (_FULL - len(tally))
        (referrals if pair[2] else opinions).append(PACKED_EVIDENCE.pack(*pair, *tally))
    raters = len({pair[0] for pair in tallies})
    return Folder(path, len(weights), total, raters, b"".join(opinions), b"".join(referrals))
