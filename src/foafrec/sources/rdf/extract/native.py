"""Opinions in foafrec's own vocabulary. `schemas/shapes.ttl` states the same rules."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache, partial

from foafrec.errors import InvalidValue
from foafrec.logic import Opinion
from foafrec.logic.masses import completed
from foafrec.model.documents import Problem
from foafrec.sources.rdf.extract.claims import (
    Claim,
    Draft,
    Fault,
    Properties,
    local_name,
    number,
    only,
    remarks,
    shown,
    subjects,
)
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.terms import ABOUT, EXPERT, REC

"""Three numbers, each rounded to two places, can be this far from summing to 1."""

_SHARES = (REC + "belief", REC + "disbelief", REC + "uncertainty", REC + "atomicity")
_POSITIVE, _NEGATIVE = REC + "positiveEvidence", REC + "negativeEvidence"
_RECOMMENDER, _FIELD = REC + "recommender", REC + "field"
_PROPERTIES = {*_SHARES, _POSITIVE, _NEGATIVE, _RECOMMENDER, _FIELD, EXPERT, ABOUT}
_MOST_SLIPS = 20


def native_drafts(index: Index) -> Iterator[Draft]:
    rated, slips = index.objects(ABOUT), _slips(index)
    for node in index.instances(REC + "Recommendation").union(index.having(EXPERT), index.having(ABOUT)):
        # Someone else's recommendation is described only to say what is being rated.
        if node not in rated or index.is_here(node):
            said = index.about(node)
            yield Draft(node, said.get(EXPERT, ()), said.get(ABOUT, ()), partial(_claim, said, slips))


def misplaced_terms(index: Index) -> list[Problem]:
    """A problem if the document has the namespace nearly right, so that none of its opinions is seen."""
    wrong = [term for term in index.properties() if "w3id.org/foafrec" in term and not term.startswith(REC)]
    if not wrong:
        return []
    return [Problem("misspelt", f"Ignored {shown(min(wrong))}: the namespace must be exactly <{REC}>.")]


def _slips(index: Index) -> dict[str, str]:
    """Each unknown property that is nearly a known one, with that one. Others may be a later version's."""
    unknown = sorted(term for term in index.properties() if term.startswith(REC) and term not in _PROPERTIES)
    names = sorted(map(local_name, _PROPERTIES)) if unknown else []
    return {
        term: meant
        for term in unknown[:_MOST_SLIPS]
        for meant in get_close_matches(local_name(term)[:40], names, n=1, cutoff=0.8)
    }


def _claim(said: Properties, slips: dict[str, str]) -> Claim:
    for term, meant in slips.items():
        if term in said:  # without it, what is left might say the opposite
            raise Fault("misspelt", f"there is no property {shown(term)}; did you mean rec:{meant}?")
    return Claim(
        only(said.get(_RECOMMENDER), _RECOMMENDER), subjects(said, _FIELD), _opinion(said), *remarks(said)
    )


def _opinion(said: Properties) -> Opinion:
    belief, disbelief, uncertainty, atomicity = [
        _share(said, term) if term in said else None for term in _SHARES
    ]
    base_rate = 0.5 if atomicity is None else atomicity
    if _POSITIVE in said or _NEGATIVE in said:
        if (belief, disbelief, uncertainty) != (None, None, None):
            raise Fault(
                "ambiguous", "it gives both evidence counts and belief numbers; keep one or the other"
            )
        try:
            return Opinion.from_evidence(
                number(said, _POSITIVE) or 0, number(said, _NEGATIVE) or 0, base_rate
            )
        except InvalidValue as error:
            raise Fault("bad-number", str(error)) from None
    return _completed(belief, disbelief, uncertainty, base_rate)


@lru_cache(maxsize=4096)  # people choose from few numbers
def _completed(
    belief: float | None, disbelief: float | None, uncertainty: float | None, base_rate: float
) -> Opinion:
    if belief is None and disbelief is None:
        raise Fault("no-opinion", "it gives no belief, disbelief or evidence")
    try:
        return completed(belief, disbelief, uncertainty, base_rate)
    except InvalidValue as error:
        raise Fault("bad-number", f"its {error}") from None


def _share(said: Properties, term: str) -> float | None:
    share = number(said, term)
    if share is not None and not 0 <= share <= 1:
        raise Fault("bad-number", f"its {local_name(term)} is {share:g}, not from 0 to 1")
    return share
