"""Subjects, and how they overlap."""

import re
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote

from foafrec.logic import VACUOUS, Opinion, deduce
from foafrec.model.terms import OWL, RDFS, REC, SKOS

ANY_SUBJECT = REC + "AnySubject"
PLAIN_SUBJECT = "urn:foafrec:subject:"
"""How the URI of a plain subject starts: one that is named by its label, and is in no vocabulary."""
IGNORED_MARKS = str.maketrans("-_(),", "     ", "'’")
_URI = re.compile(r'(?:[a-z][a-z0-9+.-]*://|(?:urn|tag|info):)[^\s<>"]+', re.IGNORECASE)
_ACCENT_OR_MARK = "[\u00ad\u0300-\u036f\u200b-\u2015\ud800-\udfff]"
_INVISIBLE = "[\u00ad\u200b\u2060\ufeff\ud800-\udfff]"
_WORD = re.compile("[^\\s_\u2010-\u2015-]+")


class Subject(NamedTuple):
    uri: str
    label: str
    note: str = ""
    """What the user should be told about how their words were taken, if there was any doubt."""


class Relation(StrEnum):
    """How a mapping's target stands to its source."""

    OVERLAP = "overlap"
    EXACT = "exact"
    CLOSE = "close"
    MAJOR = "major"
    MINOR = "minor"
    BROADER = "broader"
    NARROWER = "narrower"
    RELATED = "related"


_SKOS_2004 = "http://www.w3.org/2004/02/skos/mapping#"
RELATIONS = {
    SKOS + "exactMatch": Relation.EXACT,
    SKOS + "closeMatch": Relation.CLOSE,
    SKOS + "broadMatch": Relation.BROADER,
    SKOS + "broader": Relation.BROADER,
    SKOS + "narrowMatch": Relation.NARROWER,
    SKOS + "narrower": Relation.NARROWER,
    SKOS + "relatedMatch": Relation.RELATED,
    SKOS + "related": Relation.RELATED,
    _SKOS_2004 + "exactMatch": Relation.EXACT,
    _SKOS_2004 + "broadMatch": Relation.BROADER,
    _SKOS_2004 + "narrowMatch": Relation.NARROWER,
    _SKOS_2004 + "majorMatch": Relation.MAJOR,
    _SKOS_2004 + "minorMatch": Relation.MINOR,
    OWL + "sameAs": Relation.EXACT,
    OWL + "equivalentClass": Relation.EXACT,
    RDFS + "subClassOf": Relation.BROADER,
}
"""The predicates that map one subject to another."""


class Mapping(NamedTuple):
    source: str
    target: str
    relation: Relation
    degree: float | None = None
    """For an overlap, the share of the source that is in the target. Otherwise, how sure the link is."""
    fuzzy: bool = False
    """Whether the degree is fuzzy (the least along a path stands) and not a probability (they multiply)."""


class Label(NamedTuple):
    subject: str
    text: str
    language: str = ""
    preferred: bool = True


class Vocabulary(NamedTuple):
    """What one source says about subjects."""

    labels: tuple[Label, ...] = ()
    mappings: tuple[Mapping, ...] = ()
    definitions: tuple[tuple[str, str], ...] = ()
    """Each subject with the document that `rdfs:isDefinedBy` gives for it."""
    prefixes: tuple[tuple[str, str], ...] = ()
    """Each CURIE prefix with its namespace."""

    @property
    def terms(self) -> set[str]:
        """Every subject that it mentions."""
        ends = (end for mapping in self.mappings for end in mapping[:2])
        return {*ends, *(label.subject for label in self.labels), *(term for term, _ in self.definitions)}


class Authority(StrEnum):
    """Where a vocabulary came from, which decides whose opinions it may move."""

    ADDED = "added"
    LEARNED = "learned"
    SERVICE = "service"
    FOUND = "found"
    """At its terms' own URL."""
    NAMED = "named"
    """By `rdfs:isDefinedBy`, in the document at a term's own URL."""
    CLAIMED = "claimed"
    """By `rdfs:isDefinedBy`, in a signed document."""
    SIGNED = "signed"


PERSONAL = (Authority.CLAIMED, Authority.SIGNED)
"""The authorities whose mappings apply only to their own author's opinions."""


class MappingClaim(NamedTuple):
    """A mapping, and who gives it."""

    mapping: Mapping
    authority: Authority
    origin: str
    for_source: bool = True
    """Whether the giver has authority over the mapping's source, as a vocabulary has over its own terms."""
    for_target: bool = True


class Step(NamedTuple):
    """One mapping, as used: opinions in `source` count in `target`."""

    source: str
    target: str
    relation: Relation
    proportion: float
    origin: str
    """The file, service, vocabulary or signed document that says so."""


class Route(NamedTuple):
    """How much an opinion in another subject counts, and why. The subject itself has no steps."""

    proportion: float
    steps: tuple[Step, ...] = ()


class Relevance(NamedTuple):
    """The subjects whose opinions count in one subject."""

    shared: dict[str, Route]
    """For every author. The subject itself is included."""
    own: dict[int, dict[str, Route]]
    """By copy: the new or better routes that its own mappings give, for its author's opinions only."""


def reexpress(opinion: Opinion, route: Route, rule: str) -> Opinion:
    """`opinion`, as an opinion in the subject that `route` leads to."""
    if not route.steps:
        return opinion
    p = route.proportion
    if rule == "swad":
        return deduce(opinion, Opinion.clamped(p, 1 - p, 0), VACUOUS)
    # Deduction with the conditionals (p, 0, 1 − p) and (0, p, 1 − p), as if the base rate were ½.
    b, d, u, a = opinion
    return Opinion.clamped(p * b, p * d, 1 - p + p * u, a)


def as_share(text: str) -> float | None:
    """A number from 0 to 1, which a spreadsheet may have written as 0,8 or 80%."""
    text = text.strip().replace(",", ".")
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return share if 0 <= share <= 1 else None


def is_uri(text: str) -> bool:
    """Whether `text` is a whole URI, and so neither a CURIE nor a label."""
    return bool(_URI.fullmatch(text))


def last_part(uri: str) -> str:
    """What stands in for the label of a subject that has none."""
    return unquote(re.split("[/#:=]", uri.rstrip("/#"))[-1]) or uri


def label_key(text: str) -> str:
    """`text` without the case, accents, spaces and marks that people type in different ways."""
    if not text.isascii():
        text = re.sub(_ACCENT_OR_MARK, "", normalize("NFKD", text))
    return "".join(text.casefold().translate(IGNORED_MARKS).split())


def fold_label(label: str) -> str:
    """The words of a label, in lower case and with single spaces. Accents stay: "año" is not "ano"."""
    text = normalize("NFKC", normalize("NFKC", re.sub(_INVISIBLE, "", label)).casefold())
    return " ".join(_WORD.findall(text.replace("’", "'")))


def plain_subject_uri(label: str) -> str:
    """The URI that everyone who types these words arrives at."""
    return PLAIN_SUBJECT + quote(fold_label(label), safe="")
