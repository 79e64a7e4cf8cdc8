"""Plain words for opinions, as fuzzy sets over the expectation."""

from collections.abc import Mapping
from typing import NamedTuple

from foafrec.errors import InvalidValue
from foafrec.logic.opinion import Opinion


class Scale(NamedTuple):
    """Triangular fuzzy sets: each word is fully true at its peak, and false from its neighbours' peaks on."""

    peaks: Mapping[str, float]

    def word(self, expectation: float) -> str:
        """The word that is most true of `expectation`, which is the one with the nearest peak."""
        return min(self.peaks, key=lambda word: round(abs(self.peaks[word] - expectation), 9))

    def opinion(self, word: str, base_rate: float = 0.5) -> Opinion:
        """The most uncertain opinion whose expectation is the word's peak."""
        peak = self.peaks.get(" ".join(word.lower().replace("-", " ").split()))
        if peak is None:
            raise InvalidValue(f'"{word}" is not one of the words: {", ".join(self.peaks)}.')
        belief = (peak - base_rate) / (1 - base_rate) if peak > base_rate else 0.0
        disbelief = (base_rate - peak) / base_rate if peak < base_rate else 0.0
        belief, disbelief = round(belief, 12), round(disbelief, 12)
        return Opinion(belief, disbelief, round(1 - belief - disbelief, 12), base_rate)


EXPERTISE = Scale(
    {
        "distrusted": 0.1,
        "doubtful": 0.3,
        "unproven": 0.5,
        "fair": 0.65,
        "good": 0.8,
        "strong": 0.9,
        "outstanding": 0.975,
    }
)
"""The words that label results, and that `recommend` takes."""
