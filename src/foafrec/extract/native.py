"""Opinions in foafrec's own vocabulary. `schemas/shapes.ttl` states the same rules."""

from collections.abc import Iterator
from functools import partial

from foafrec.errors import InvalidValue
from foafrec.extract.claims import (
    Claim,
    Draft,
    Fault,
    Properties,
    local_name,
    number,
    only,
    remarks,
    subjects,
)
from foafrec.extract.index import Index
from foafrec.extract.terms import ABOUT, EXPERT, REC
from foafrec.logic import Opinion

SUM_TOLERANCE = 0.015
"""Three numbers, each rounded to two places, can be this far from summing to 1."""

_MASSES = (REC + "belief", REC + "disbelief", REC + "uncertainty")
_COUNTS = (REC + "positiveEvidence", REC + "negativeEvidence")
_RECOMMENDER, _FIELD, _ATOMICITY = REC + "recommender", REC + "field", REC + "atomicity"


def native_drafts(index: Index) -> Iterator[Draft]:
    rated = index.objects(ABOUT)
    for node in index.instances(REC + "Recommendation").union(index.having(EXPERT), index.having(ABOUT)):
        # Someone else's recommendation is described only to say what is being rated.
        if node not in rated or index.is_here(node):
            said = index.about(node)
            yield Draft(node, said.get(EXPERT, ()), said.get(ABOUT, ()), partial(_claim, said))


def _claim(said: Properties) -> Claim:
    return Claim(
        only(said.get(_RECOMMENDER), _RECOMMENDER), subjects(said, _FIELD), _opinion(said), *remarks(said)
    )


def _opinion(said: Properties) -> Opinion:
    belief, disbelief, uncertainty = masses = [_share(said, term) for term in _MASSES]
    base_rate = 0.5 if (atomicity := _share(said, _ATOMICITY)) is None else atomicity
    if not said.keys().isdisjoint(_COUNTS):
        if masses != [None] * 3:
            raise Fault(
                "ambiguous", "it gives both evidence counts and belief numbers; keep one or the other"
            )
        positive, negative = (number(said, term) or 0 for term in _COUNTS)
        try:
            return Opinion.from_evidence(positive, negative, base_rate)
        except InvalidValue as error:
            raise Fault("bad-number", str(error)) from None
    if belief is None and disbelief is None:
        raise Fault("no-opinion", "it gives no belief, disbelief or evidence")
    if uncertainty is None:
        masses = [belief or 0.0, disbelief or 0.0, None]
    given = sum(filter(None, masses))
    b, d, u = (max(round(1 - given, 15), 0.0) if mass is None else mass for mass in masses)
    total = round(b + d + u, 12)
    if abs(total - 1) > SUM_TOLERANCE + 1e-12:
        raise Fault("bad-number", f"its belief, disbelief and uncertainty sum to {total:g}, not 1")
    return Opinion.clamped(b / total, d / total, u / total, base_rate)


def _share(said: Properties, term: str) -> float | None:
    share = number(said, term) if term in said else None
    if share is not None and not 0 <= share <= 1:
        raise Fault("bad-number", f"its {local_name(term)} is {share:g}, not from 0 to 1")
    return share
