"""One document's triples, arranged for looking things up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from urllib.parse import urljoin

from foafrec.model.terms import INVERSES, SYNONYMS, TYPE
from foafrec.model.text import tidy
from foafrec.model.triples import Literal, Triple
from foafrec.model.urls import LONGEST_IRI, document_url, link_from

Value = str | Literal

_IRI = re.compile(r'[a-zA-Z][a-zA-Z0-9+.-]*:[^\s\x00-\x1f\x7f-\x9f<>"\ud800-\udfff]*')
_RESPELLED = {TYPE, *SYNONYMS, *INVERSES}
_NOTHING: Mapping[str, Sequence[Value]] = {}


class Index:
    """Synonyms and inverses are already folded in, and no triple is held twice."""

    def __init__(self, triples: Iterable[Triple], url: str) -> None:
        self.url = document_url(url) or url
        self._here = ("_:", self.url + "#")
        self._by_node: dict[str, dict[str, list[Value]]] = defaultdict(dict)
        self._by_property: dict[str, dict[str, list[Value]]] = defaultdict(dict)
        self._instances: dict[str, set[str]] = defaultdict(set)
        self._links: dict[Value, str | None] = {}
        by_node, by_property = self._by_node, self._by_property
        several: list[list[Value]] = []
        for node, predicate, value in triples:
            if predicate in _RESPELLED:
                if predicate in SYNONYMS:
                    predicate = SYNONYMS[predicate]
                elif isinstance(value, Literal):
                    continue
                elif predicate == TYPE:
                    self._instances[SYNONYMS.get(value, value)].add(node)
                else:
                    node, predicate, value = value, INVERSES[predicate], node
            said = by_node[node]
            if predicate not in said:
                said[predicate] = by_property[predicate][node] = [value]
            else:
                said[predicate].append(value)
                if len(said[predicate]) == 2:
                    several.append(said[predicate])
        for values in several:
            values[:] = dict.fromkeys(values)

    def about(self, node: str) -> Mapping[str, Sequence[Value]]:
        """Each property of `node`, with its values."""
        return self._by_node.get(node, _NOTHING)

    def having(self, predicate: str) -> Mapping[str, Sequence[Value]]:
        """Each node that has this property, with its values."""
        return self._by_property.get(predicate, _NOTHING)

    def properties(self) -> Iterable[str]:
        return self._by_property.keys()

    def among(self, predicates: Set[str]) -> set[str]:
        """Those of these properties that the document uses."""
        return self._by_property.keys() & predicates

    def values(self, node: str, predicate: str) -> Sequence[Value]:
        return self._by_node.get(node, _NOTHING).get(predicate, ())

    def nodes(self, node: str, predicate: str) -> list[str]:
        """The values that are not literals."""
        return [value for value in self.values(node, predicate) if isinstance(value, str)]

    def objects(self, *predicates: str) -> set[str]:
        """Every node that one of these properties points at."""
        return {
            value
            for predicate in self._by_property.keys() & predicates
            for values in self._by_property[predicate].values()
            for value in values
            if isinstance(value, str)
        }

    def referrers(self, predicate: str) -> dict[str, list[str]]:
        """Each node that this property points at, with the nodes that point at it."""
        found: dict[str, list[str]] = {}
        for node in self.having(predicate):
            for value in self.nodes(node, predicate):
                found.setdefault(value, []).append(node)
        return found

    def instances(self, kind: str) -> set[str]:
        return self._instances.get(kind, set())

    def is_here(self, node: str) -> bool:
        """Whether `node` is blank, this document, or a part of it."""
        return node.startswith(self._here) or document_url(node) == self.url

    def link(self, value: Value) -> str | None:
        """The other document that `value` points at, if it is one that may be followed from here."""
        if value not in self._links:
            iri = value if isinstance(value, str) else value.text
            self._links[value] = None if iri.startswith(self._here) else link_from(self.url, iri)
        return self._links[value]

    def url_in(self, value: Value) -> str | None:
        """Like `link`, for a property whose value is surely a URL, so that a literal may be relative."""
        if isinstance(value, str):
            return self.link(value)
        try:
            return self.link(urljoin(self.url, value.text.strip()))
        except ValueError:
            return None


def as_iri(value: Value) -> str | None:
    """`value`, if it is a well-formed IRI of a sane length."""
    return value if isinstance(value, str) and len(value) <= LONGEST_IRI and _IRI.fullmatch(value) else None


def best_text(values: Sequence[Value], longest: int) -> str:
    """One of several literals, whatever their order: one in no language, else English, else any."""
    if len(values) < 2:
        return tidy(values[0].text, longest) if values and isinstance(values[0], Literal) else ""
    choices = [
        (bool(value.language), not value.language.startswith("en"), text)
        for value in values
        if isinstance(value, Literal) and (text := tidy(value.text, longest))
    ]
    return min(choices)[2] if choices else ""
