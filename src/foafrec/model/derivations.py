"""What evaluating an opinion graph gives: results, and how each came about."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from foafrec.logic import Opinion


class Ranked(NamedTuple):
    """The viewer's derived opinion of one person."""

    person: Hashable
    opinion: Opinion
    contradiction: float = 0.0
    """How far the greatest belief and the greatest disbelief among the recommenders exceed 1 together."""
    estimated: bool = False
    """Whether it took the short cuts that a large network needs, and so may leave out some support."""
    total_conflict: bool = False
    """Whether opposite certainties left the calculus with no answer. The opinion is then vacuous."""


@dataclass(frozen=True)
class Said:
    """One edge of the graph, as it was used."""

    source: Hashable
    target: Hashable
    opinion: Opinion


@dataclass(frozen=True)
class Scaling:
    """A step in a chain: the voice of `source` is scaled by `opinion.belief`. `target` is the same person."""

    source: Hashable
    target: Hashable
    opinion: Opinion
    critic: Hashable | None = None
    """The weightiest of those whose disbelief did it. None if the person's own result caps the voice."""


@dataclass(frozen=True)
class Chain:
    """The opinion that `source` derives of `target` by discounting along `parts`, none of them a Chain."""

    source: Hashable
    target: Hashable
    opinion: Opinion
    parts: tuple["Derivation", ...]


@dataclass(frozen=True)
class Fusion:
    """The opinion that `source` derives of `target` by fusing independent `parts`."""

    source: Hashable
    target: Hashable
    opinion: Opinion
    parts: tuple["Derivation", ...]


Derivation = Said | Scaling | Chain | Fusion


class Voice(NamedTuple):
    """One recommender's opinion, and what it alone is worth to the viewer."""

    recommender: Hashable
    said: Opinion
    worth: Opinion


class SetAside(NamedTuple):
    """An opinion of the person that did not count."""

    author: Hashable
    reason: str


class Explanation(NamedTuple):
    """How one result came about, or why there is none."""

    result: Ranked | None
    derivation: Derivation | None = None
    voices: tuple[Voice, ...] = ()
    """The weightiest first."""
    set_aside: tuple[SetAside, ...] = ()
    decisive: Hashable | None = None
    """The recommender whose opinion moves the result most or, if none does, whoever all the chains pass."""
    without_decisive: Opinion | None = None

    @property
    def sides(self) -> tuple[Voice, Voice] | None:
        """The voices most for and most against, if they contradict each other."""
        if not (self.result and self.result.contradiction):
            return None
        return max(self.voices, key=lambda v: v.worth.belief), max(
            self.voices, key=lambda v: v.worth.disbelief
        )
