"""Stored documents by their distance from the viewer.

Anyone can label anything "Tea", but nobody can make themselves recommended. So labels are taken from the
nearest people who give them.
"""

from collections.abc import Collection, Iterator

from foafrec.store import Store
from foafrec.store.usage import copies_recommended, own_copies

_MAX_DISTANCE = 2


def copies_by_distance(store: Store, near: Collection[int] = ()) -> Iterator[set[int]]:
    """The copies `near` (by default the user's own), then those of whom they recommend, and so on."""
    group = set(near) or own_copies(store)
    seen: set[int] = set()
    for distance in range(_MAX_DISTANCE + 1):
        if distance:
            group = copies_recommended(store, group) - seen
        if not group:
            return
        yield group
        seen |= group
