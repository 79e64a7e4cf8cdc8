"""Small tools for people and opinions that are numbered and held in arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

BUDGET = 2**16
"""How many opinions a step may go through again, before it takes a short cut."""


def items(array: NDArray[Any]) -> Any:
    """A view of `array` that gives plain Python numbers, several times as fast as numpy does."""
    return array.data


def run_starts(*keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    begins = np.zeros(len(keys[0]), bool)
    begins[:1] = True
    for key in keys:
        begins[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(begins)


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The numbers in all the ranges, one range after another: which range each is from, and the number."""
    counts = stops - starts
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (stops - counts.cumsum())[which]


def distinct(numbers: Ints) -> Ints:
    """As `np.unique`, whose hashing is several times slower than a sort."""
    numbers = np.sort(numbers)
    return numbers[run_starts(numbers)]


def sorting(keys: Ints) -> Ints:
    """As a stable `np.argsort`, for keys of 0 or more. Sorting keys and places as one is much faster."""
    bits = len(keys).bit_length()
    if keys.max(initial=0) >> 63 - bits:
        return np.argsort(keys, kind="stable")
    return np.sort(keys << bits | np.arange(len(keys))) & (1 << bits) - 1


def within_budget(sizes: Ints, budget: int) -> Flags:
    """Which of the `sizes` fit together, if the smallest go first."""
    order, fits = sorting(sizes), np.zeros(len(sizes), bool)
    fits[order] = sizes[order].cumsum() <= budget
    return fits


def positions(ascending: Ints, wanted: Ints) -> Ints:
    """Where each of the `wanted` is in `ascending`, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    place = np.searchsorted(ascending, wanted).clip(max=len(ascending) - 1)
    return np.where(ascending[place] == wanted, place, -1)
