"""The answers, each of which can be shown as text, JSON or HTML."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from foafrec.identity.people import Person
from foafrec.identity.unheard import Cause
from foafrec.logic import Opinion
from foafrec.model.derivations import Explanation, Ranked
from foafrec.model.subjects import Route, Subject


class Expert(NamedTuple):
    rank: int
    person: Person
    result: Ranked

    @property
    def opinion(self) -> Opinion:
        return self.result.opinion


class Unheard(NamedTuple):
    """Someone who is recommended, but whose own opinions do not count in full."""

    person: Person
    cause: Cause
    detail: str
    remedies: tuple[str, ...] = ()
    """The command that would mend it, for each key that might be theirs."""
    old_copy_counts: bool = False
    """Whether they are still heard, through the last document that their old key signed."""


class Rival(NamedTuple):
    key: Person
    voucher: Person


class Rivalry(NamedTuple):
    """One mailbox or WebID, vouched for with several keys. The most trusted voucher's comes first."""

    identifier: str
    rivals: tuple[Rival, ...]


class Experts(NamedTuple):
    viewer: Person
    subjects: tuple[Subject, ...]
    method: str
    experts: tuple[Expert, ...]
    more: bool = False
    """Whether `top` cut the list short."""
    match: str = "all"
    why_empty: str = ""
    unheard: tuple[Unheard, ...] = ()
    rivalries: tuple[Rivalry, ...] = ()
    by_subject: Mapping[str, Mapping[Subject, Expert]] = {}
    """With several subjects: for each listed person's ID, their row in each subject that ranks them."""


class Comparison(NamedTuple):
    """The top people of any calculus, each with their place under every one."""

    default: Experts
    people: tuple[tuple[Person, Mapping[str, Expert]], ...]


class Provenance(NamedTuple):
    """Where an opinion was stated, and in which words."""

    url: str
    opinion: Opinion
    subject: Subject
    route: Route
    date: float | None = None
    comment: str = ""
    stale: bool = False
    works: tuple[str, ...] = ()
    """If the opinion is the sum of ratings of the person's work: those works."""
    referral: bool = False
    """Whether it judges the person's recommendations, and not their expertise."""


class Omitted(NamedTuple):
    author: Person
    reason: str
    source: Provenance | None


class Explained(NamedTuple):
    viewer: Person
    subject: Subject
    method: str
    person: Person
    """For `assess`, the thing."""
    explanation: Explanation
    people: Mapping[Hashable, Person]
    """Every node that the explanation names. A named recommendation is called after its author."""
    sources: Mapping[tuple[Hashable, Hashable], Provenance]
    """For each edge that the explanation uses, unless it is a vouch or leads to a recommendation."""
    referrals: frozenset[tuple[Hashable, Hashable]]
    """The edges that pass on another voice than their opinion, because somebody else vouches for the key."""
    labels: Mapping[str, str]
    """Of the subjects in the sources' routes."""
    omitted: tuple[Omitted, ...] = ()
    why_none: str = ""
    unheard: tuple[Unheard, ...] = ()

    @property
    def opinion(self) -> Opinion | None:
        return self.explanation.result.opinion if self.explanation.result else None
