"""Triples arranged as a person would write them, with blank nodes inside whatever refers to them."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from foafrec.model.triples import Literal, Triple


class ResourceTree(NamedTuple):
    name: str
    """An IRI, a blank node's label, or nothing for a blank node that needs none."""
    properties: "list[tuple[str, str | Literal | ResourceTree]]"


def is_blank(value: str | Literal) -> bool:
    return isinstance(value, str) and value.startswith("_:")


def as_trees(triples: Sequence[Triple], shared: Collection[str] = ()) -> list[ResourceTree]:
    """`shared` are the blank nodes that other parts of the document mention, which must keep their labels."""
    waiting: dict[str, list[Triple]] = {}
    for triple in triples:
        waiting.setdefault(triple[0], []).append(triple)
    uses = Counter(value for _, _, value in triples)
    inner = {node for node, count in uses.items() if count == 1 and is_blank(node) and node not in shared}

    def grow(node: str, name: str) -> ResourceTree:
        inner.discard(node)
        said = waiting.pop(node, ())
        return ResourceTree(
            name, [(p, grow(o, "") if isinstance(o, str) and o in inner else o) for _, p, o in said]
        )

    trees = []
    for node in sorted(waiting, key=lambda node: node in inner):  # a ring of inner nodes is left till last
        if node in waiting:
            nameless = is_blank(node) and node not in uses and node not in shared
            trees.append(grow(node, "" if nameless else node))
    return trees
