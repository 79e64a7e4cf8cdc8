"""Who is near the user. Anyone can label anything "Tea", but nobody can make themselves recommended."""

from collections.abc import Collection, Iterator

from foafrec.store import Store
from foafrec.store.usage import copies_recommended, own_copies

_CIRCLES = 3


def circles(store: Store, near: Collection[int] = ()) -> Iterator[set[int]]:
    """The copies `near` (by default the user's own), then those of whom they recommend, and so on."""
    circle = set(near) or own_copies(store)
    seen: set[int] = set()
    for outwards in reversed(range(_CIRCLES)):
        if not circle:
            return
        yield circle
        seen |= circle
        if outwards:
            circle = copies_recommended(store, circle) - seen
