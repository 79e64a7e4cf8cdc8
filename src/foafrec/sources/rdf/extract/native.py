"""Opinions in foafrec's own vocabulary. `schemas/shapes.ttl` states the same rules."""

from difflib import get_close_matches
from functools import lru_cache

from foafrec.errors import InvalidValue
from foafrec.logic import Opinion
from foafrec.logic.masses import completed
from foafrec.model.terms import ABOUT, EXPERT, JUDGE, REC
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.opinions import StatedOpinions
from foafrec.sources.rdf.extract.values import (
    InvalidOpinion,
    Properties,
    date_and_comment,
    local_name,
    number,
    only,
    shown,
    subjects,
)

_SHARES = (REC + "belief", REC + "disbelief", REC + "uncertainty", REC + "atomicity")
_POSITIVE, _NEGATIVE = REC + "positiveEvidence", REC + "negativeEvidence"
_RECOMMENDER, _FIELD = REC + "recommender", REC + "field"
_PROPERTIES = {*_SHARES, _POSITIVE, _NEGATIVE, _RECOMMENDER, _FIELD, EXPERT, JUDGE, ABOUT}
_MOST_MISSPELT = 20


def read_native(index: Index, opinions: StatedOpinions) -> None:
    rated, misspelt = index.objects(ABOUT), _misspelt(index)
    for node in index.instances(REC + "Recommendation").union(*map(index.having, (EXPERT, JUDGE, ABOUT))):
        if node in rated and not index.is_here(node):
            continue  # someone else's recommendation, described only to say what is being rated
        said = index.about(node)
        with opinions.of(said.get(JUDGE) or said.get(EXPERT, ()), said.get(ABOUT, ()), node):
            if JUDGE in said and (EXPERT in said or ABOUT in said):
                reason = "it has rec:judge beside rec:expert or rec:about; write two recommendations"
                raise InvalidOpinion("ambiguous", reason)
            for term, meant in misspelt.items():
                if term in said:  # without it, what is left might say the opposite
                    reason = f"there is no property {shown(term)}; did you mean rec:{meant}?"
                    raise InvalidOpinion("misspelt", reason)
            speaker = only(said.get(_RECOMMENDER), _RECOMMENDER)
            opinions.add(
                speaker, subjects(said, _FIELD), _opinion(said), *date_and_comment(said), JUDGE in said
            )


def _misspelt(index: Index) -> dict[str, str]:
    """Each unknown property that is nearly a known one, with that one. Others may be a later version's."""
    unknown = sorted(term for term in index.properties() if term.startswith(REC) and term not in _PROPERTIES)
    names = sorted(map(local_name, _PROPERTIES)) if unknown else []
    return {
        term: meant
        for term in unknown[:_MOST_MISSPELT]
        for meant in get_close_matches(local_name(term)[:40], names, n=1, cutoff=0.8)
    }


def _opinion(said: Properties) -> Opinion:
    belief, disbelief, uncertainty, atomicity = [
        _share(said, term) if term in said else None for term in _SHARES
    ]
    base_rate = 0.5 if atomicity is None else atomicity
    if _POSITIVE in said or _NEGATIVE in said:
        if (belief, disbelief, uncertainty) != (None, None, None):
            raise InvalidOpinion(
                "ambiguous", "it gives both evidence counts and belief numbers; keep one or the other"
            )
        try:
            return Opinion.from_evidence(
                number(said, _POSITIVE) or 0, number(said, _NEGATIVE) or 0, base_rate
            )
        except InvalidValue as error:
            raise InvalidOpinion("bad-number", str(error)) from None
    return _completed(belief, disbelief, uncertainty, base_rate)


@lru_cache(maxsize=4096)  # people choose from few numbers
def _completed(
    belief: float | None, disbelief: float | None, uncertainty: float | None, base_rate: float
) -> Opinion:
    if belief is None and disbelief is None:
        raise InvalidOpinion("no-opinion", "it gives no belief, disbelief or evidence")
    try:
        return completed(belief, disbelief, uncertainty, base_rate)
    except InvalidValue as error:
        raise InvalidOpinion("bad-number", f"its {error}") from None


def _share(said: Properties, term: str) -> float | None:
    share = number(said, term)
    if share is not None and not 0 <= share <= 1:
        raise InvalidOpinion("bad-number", f"its {local_name(term)} is {share:g}, not from 0 to 1")
    return share
