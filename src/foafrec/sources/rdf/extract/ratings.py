"""Ratings in the Konfidi, Golbeck and Review vocabularies, as opinions."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import isfinite

from foafrec.logic import Opinion
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.sources.rdf.extract.claims import (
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
from foafrec.sources.rdf.extract.index import Index, as_iri
from foafrec.sources.rdf.extract.people import TRUST_LEVELS
from foafrec.sources.rdf.extract.terms import DCT, GOLBECK, KONFIDI, REC, REV

TRUST_UNCERTAINTY = 0.1
"""A trust rating does not say how sure its author is. With no uncertainty it would outvote all evidence."""

_STARS = (1.0, 5.0)


def rating_drafts(index: Index) -> Iterator[Draft]:
    yield from _konfidi(index)
    yield from _golbeck(index)
    yield from _reviews(index)


def _konfidi(index: Index) -> Iterator[Draft]:
    def claim(relationship: Properties, item: Properties) -> Claim:
        truster = only(relationship.get(KONFIDI + "truster"), "truster")
        return Claim(
            truster, subjects(item, KONFIDI + "topic"), _trust(_share(item, KONFIDI + "rating", 0, 1))
        )

    for node in index.instances(KONFIDI + "Relationship").union(index.having(KONFIDI + "trusted")):
        said = index.about(node)
        for item in index.nodes(node, KONFIDI + "about") or [node]:
            yield Draft("", said.get(KONFIDI + "trusted", ()), (), partial(claim, said, index.about(item)))


def _golbeck(index: Index) -> Iterator[Draft]:
    def claim(trusters: Sequence[str], said: Properties) -> Claim:
        opinion = _trust(_share(said, GOLBECK + "trustValue", 0, 10))
        return Claim(only(trusters, "its truster"), subjects(said, GOLBECK + "trustSubject"), opinion)

    for node, trusters in index.referrers(GOLBECK + "trustsRegarding").items():
        said = index.about(node)
        yield Draft("", said.get(GOLBECK + "trustedPerson", ()), (), partial(claim, trusters, said))
    for predicate in index.among(TRUST_LEVELS.keys()):
        level = TRUST_LEVELS[predicate]
        for truster, trusted in index.having(predicate).items():
            for person in trusted:
                yield Draft("", [person], (), partial(Claim, truster, [ANY_SUBJECT], _trust(level / 10)))


def _reviews(index: Index) -> Iterator[Draft]:
    for node, things in index.referrers(REV + "hasReview").items():
        if REV + "rating" in (said := index.about(node)):
            yield Draft("", (), things, partial(_review, said))


def _review(said: Properties) -> Claim:
    low, high = number(said, REV + "minRating"), number(said, REV + "maxRating")
    share = _share(
        said, REV + "rating", _STARS[0] if low is None else low, _STARS[1] if high is None else high
    )
    if REC + "field" in said:
        fields = subjects(said, REC + "field")
    else:  # dct:subject often holds keywords, which name no subject
        fields = list(filter(None, map(as_iri, said.get(DCT + "subject", ())))) or [ANY_SUBJECT]
    reviewer = only(said.get(REV + "reviewer"), "reviewer")
    return Claim(reviewer, fields, Opinion.clamped(share, round(1 - share, 15), 0), *remarks(said))


def _share(said: Properties, predicate: str, low: float, high: float) -> float:
    """How far up its scale a rating is."""
    rating, name = number(said, predicate), local_name(predicate)
    if rating is None:
        raise Fault("no-opinion", f"it has no {name}")
    if not (low < high and isfinite(high - low)):
        raise Fault("bad-number", f"its scale, from {low:g} to {high:g}, is not one")
    if not low <= rating <= high:
        raise Fault("bad-number", f"its {name} is {rating:g}, not from {low:g} to {high:g}")
    return (rating - low) / (high - low)


def _trust(share: float) -> Opinion:
    sure = 1 - TRUST_UNCERTAINTY
    return Opinion.clamped(round(sure * share, 15), round(sure * (1 - share), 15), TRUST_UNCERTAINTY)
