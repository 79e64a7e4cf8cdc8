"""Subjects, and how they overlap."""

from enum import StrEnum
from typing import NamedTuple

ANY_SUBJECT = "https://w3id.org/foafrec/ns#AnySubject"


class Subject(NamedTuple):
    uri: str
    label: str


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
