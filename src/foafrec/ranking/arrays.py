"""Small tools for people and opinions that are numbered and held in arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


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


def greatest(groups: Ints, values: Floats, size: int) -> Floats:
    """The greatest value in each of `size` groups, or 0."""
    result = np.zeros(size)
    np.maximum.at(result, groups, values)
    return result


def first_of_each(groups: Ints, candidates: Ints, size: int) -> Ints:
    """The first of the ascending `candidates` in each of `size` groups, or -1. `groups` must be sorted."""
    first = candidates[run_starts(groups[candidates])]
    result = np.full(size, -1)
    result[groups[first]] = first
    return result
