"""The opinions in one folder, drawn from its evidence and, if that is thin, from its parent's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.model.repositories import PROJECT, Folder, Pair, PairEvidence, unpack_evidence

MOST_OPINIONS = 200
"""Only the weightiest count. The rest of a busy folder's would change no rank near the top."""
_MOST_BORROWED = 30
_THIN = 4.0
"""A folder whose commits weigh less than this borrows."""
_BORROWED_WEIGHT = 0.5
"""The weight of commits that an empty folder would borrow, and the greatest share of its parent's."""
_CEILINGS = {1: 30.0, 4: 10.0}
"""The most evidence that the first and the fourth person may have. "Outstanding" starts at 14."""
_TRUST_IN_PROJECT = Opinion(0.9, 0, 0.1)


class Grounds(NamedTuple):
    """Evidence, with the folder that it is from and the weight that it has in the one asked about."""

    path: str
    evidence: PairEvidence
    weight: float


class DrawnOpinion(NamedTuple):
    rater: int
    rated: int
    referral: bool
    opinion: Opinion
    grounds: Grounds | None
    """From the nearest folder that has any. An author's referral to the project needs none."""


def draw_opinions(folders: Iterable[Folder], viewer: int = PROJECT) -> list[DrawnOpinion]:
    """`folders` is the one asked about and then its ancestors, which are read only as far as needed."""
    weights: dict[Pair, float] = defaultdict(float)
    nearest: dict[Pair, Grounds] = {}
    for grounds in _grounds(folders, viewer):
        key = grounds.evidence[:3]
        weights[key] += grounds.weight
        nearest.setdefault(key, grounds)

    everyone = _scale({key: weight for key, weight in weights.items() if not key[2]})
    # An author's own experience does not count for less because the folder is busy.
    own = _scale({key: weight for key, weight in weights.items() if key[0] == viewer and not key[2]})
    raters = {key[0] for key in weights}
    drawn = [] if viewer == PROJECT else [DrawnOpinion(viewer, PROJECT, True, _TRUST_IN_PROJECT, None)]
    for key, weight in weights.items():
        rater, rated, referral = key
        if not referral or rated in raters:
            scale = 1.0 if referral else own if rater == viewer != PROJECT else everyone
            drawn.append(DrawnOpinion(*key, Opinion.from_evidence(weight * scale), nearest[key]))
    return drawn


def _grounds(folders: Iterable[Folder], viewer: int) -> Iterator[Grounds]:
    share, wanted = 1.0, 0.0
    for depth, folder in enumerate(folders):
        if depth:
            share *= wanted / max(folder.weight, wanted / _BORROWED_WEIGHT)
        opinions = unpack_evidence(folder.opinions)
        weightiest = list(islice(opinions, _MOST_BORROWED if depth else MOST_OPINIONS))
        own = islice((x for x in opinions if x.rater == viewer), 0 if viewer == PROJECT else MOST_OPINIONS)
        for evidence in chain(weightiest, own, unpack_evidence(folder.referrals)):
            yield Grounds(folder.path, evidence, evidence.weight * share)
        if folder.weight >= _THIN:
            return
        wanted = _BORROWED_WEIGHT * (1 - folder.weight / _THIN)


def _scale(weights: dict[Pair, float]) -> float:
    """What brings the evidence under the ceilings, so that the words for results tell people apart."""
    received: dict[int, float] = defaultdict(float)
    for (_, rated, _), weight in weights.items():
        received[rated] += weight
    totals = enumerate(sorted(received.values(), reverse=True), 1)
    return min((_CEILINGS[rank] / x for rank, x in totals if x > _CEILINGS.get(rank, x)), default=1.0)
