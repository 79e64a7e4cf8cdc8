"""Ratings in the Konfidi, Golbeck and Review vocabularies, as opinions."""

from math import isfinite

from foafrec.logic import Opinion
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.model.terms import DCT, GOLBECK, KONFIDI, REC, REV
from foafrec.sources.rdf.extract.index import Index, as_iri
from foafrec.sources.rdf.extract.opinions import StatedOpinions
from foafrec.sources.rdf.extract.people import TRUST_LEVELS
from foafrec.sources.rdf.extract.values import (
    InvalidOpinion,
    Properties,
    date_and_comment,
    local_name,
    number,
    only,
    subjects,
)

TRUST_UNCERTAINTY = 0.1
"""A trust rating does not say how sure its author is. With no uncertainty it would outvote all evidence."""

_STARS = (1.0, 5.0)


def read_konfidi(index: Index, opinions: StatedOpinions) -> None:
    for node in index.instances(KONFIDI + "Relationship").union(index.having(KONFIDI + "trusted")):
        said = index.about(node)
        for item in map(index.about, index.nodes(node, KONFIDI + "about") or [node]):
            with opinions.of(said.get(KONFIDI + "trusted", ()), ()):
                truster = only(said.get(KONFIDI + "truster"), "truster")
                opinions.add(
                    truster, subjects(item, KONFIDI + "topic"), _trust(_share(item, KONFIDI + "rating", 0, 1))
                )


def read_golbeck(index: Index, opinions: StatedOpinions) -> None:
    for node, trusters in index.referrers(GOLBECK + "trustsRegarding").items():
        said = index.about(node)
        with opinions.of(said.get(GOLBECK + "trustedPerson", ()), ()):
            opinion = _trust(_share(said, GOLBECK + "trustValue", 0, 10))
            opinions.add(only(trusters, "its truster"), subjects(said, GOLBECK + "trustSubject"), opinion)
    for predicate in index.among(TRUST_LEVELS.keys()):
        for truster, trusted in index.having(predicate).items():
            for person in trusted:
                with opinions.of([person], ()):
                    opinions.add(truster, [ANY_SUBJECT], _trust(TRUST_LEVELS[predicate] / 10))


def read_reviews(index: Index, opinions: StatedOpinions) -> None:
    for node, things in index.referrers(REV + "hasReview").items():
        if REV + "rating" not in (said := index.about(node)):
            continue
        with opinions.of((), things):
            low, high = number(said, REV + "minRating"), number(said, REV + "maxRating")
            scale = (_STARS[0] if low is None else low, _STARS[1] if high is None else high)
            share = _share(said, REV + "rating", *scale)
            if REC + "field" in said:
                fields = subjects(said, REC + "field")
            else:  # dct:subject often holds keywords, which name no subject
                fields = list(filter(None, map(as_iri, said.get(DCT + "subject", ())))) or [ANY_SUBJECT]
            reviewer = only(said.get(REV + "reviewer"), "reviewer")
            opinions.add(
                reviewer, fields, Opinion.clamped(share, round(1 - share, 15), 0), *date_and_comment(said)
            )


def _share(said: Properties, predicate: str, low: float, high: float) -> float:
    """How far up its scale a rating is."""
    rating, name = number(said, predicate), local_name(predicate)
    if rating is None:
        raise InvalidOpinion("no-opinion", f"it has no {name}")
    if not (low < high and isfinite(high - low)):
        raise InvalidOpinion("bad-number", f"its scale, from {low:g} to {high:g}, is not one")
    if not low <= rating <= high:
        raise InvalidOpinion("bad-number", f"its {name} is {rating:g}, not from {low:g} to {high:g}")
    return (rating - low) / (high - low)


def _trust(share: float) -> Opinion:
    sure = 1 - TRUST_UNCERTAINTY
    return Opinion.clamped(round(sure * share, 15), round(sure * (1 - share), 15), TRUST_UNCERTAINTY)
