"""One document's triples, arranged for looking things up."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urljoin

from foafrec.extract.terms import INVERSES, SYNONYMS, TYPE
from foafrec.model.addresses import LONGEST_IRI, document_url
from foafrec.model.triples import Literal, Triple

Value = str | Literal

_IRI = re.compile(r'[a-zA-Z][a-zA-Z0-9+.-]*:[^\s\x00-\x1f\x7f-\x9f<>"\ud800-\udfff]*')
# Control characters, and those that turn the direction of the text around them.
_UNFIT = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NOTHING: Mapping[str, Sequence[Value]] = {}


class Index:
    """Synonyms and inverses are already folded in, and no triple is held twice."""

    def __init__(self, triples: Iterable[Triple], url: str) -> None:
        self.url = document_url(url) or url
        self._by_node: dict[str, dict[str, list[Value]]] = {}
        self._by_property: dict[str, dict[str, list[Value]]] = {}
        self._instances: dict[str, set[str]] = {}
        self._links: dict[Value, str | None] = {}
        by_node, by_property = self._by_node, self._by_property
        for node, predicate, value in dict.fromkeys(map(_canonical, triples)):
            if predicate == TYPE and isinstance(value, str):
                self._instances.setdefault(SYNONYMS.get(value, value), set()).add(node)
            if (said := by_node.get(node)) is None:
                said = by_node[node] = {}
            if predicate in said:
                said[predicate].append(value)
            else:
                said[predicate] = by_property.setdefault(predicate, {})[node] = [value]

    def about(self, node: str) -> Mapping[str, Sequence[Value]]:
        """Each property of `node`, with its values."""
        return self._by_node.get(node, _NOTHING)

    def having(self, predicate: str) -> Mapping[str, Sequence[Value]]:
        """Each node that has this property, with its values."""
        return self._by_property.get(predicate, _NOTHING)

    def values(self, node: str, predicate: str) -> Sequence[Value]:
        return self._by_node.get(node, _NOTHING).get(predicate, ())

    def nodes(self, node: str, predicate: str) -> list[str]:
        """The values that are not literals."""
        return [value for value in self.values(node, predicate) if isinstance(value, str)]

    def objects(self, *predicates: str) -> set[str]:
        """Every node that one of these properties points at."""
        lists = (values for predicate in predicates for values in self.having(predicate).values())
        return {value for values in lists for value in values if isinstance(value, str)}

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
        return node.startswith(("_:", self.url + "#")) or document_url(node) == self.url

    def link(self, value: Value) -> str | None:
        """The other document that `value` points at, if it is one that may be followed from here."""
        if value not in self._links:
            url = document_url(value if isinstance(value, str) else value.text)
            forbidden = url and url.startswith("file:") and not self.url.startswith("file:")
            self._links[value] = None if forbidden or url == self.url else url
        return self._links[value]

    def address(self, value: Value) -> str | None:
        """Like `link`, for a property whose value is surely an address, so that a literal may be relative."""
        if isinstance(value, str):
            return self.link(value)
        try:
            return self.link(urljoin(self.url, value.text.strip()))
        except ValueError:
            return None


def _canonical(triple: Triple) -> Triple:
    node, predicate, value = triple
    if predicate in SYNONYMS:
        return node, SYNONYMS[predicate], value
    if predicate in INVERSES and isinstance(value, str):
        return value, INVERSES[predicate], node
    return triple


def as_iri(value: Value) -> str | None:
    """`value`, if it is a well-formed IRI of a sane length."""
    return value if isinstance(value, str) and len(value) <= LONGEST_IRI and _IRI.fullmatch(value) else None


def tidy(text: str, longest: int) -> str:
    """Other people's text as one printable line, of at most `longest` characters."""
    line = " ".join(_UNFIT.sub(" ", text.lstrip()[: 4 * longest]).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def best_text(values: Sequence[Value], longest: int) -> str:
    """One of several literals, whatever their order: one in no language, else English, else any."""
    choices = [
        (bool(value.language), not value.language.startswith("en"), text)
        for value in values
        if isinstance(value, Literal) and (text := tidy(value.text, longest))
    ]
    return min(choices)[2] if choices else ""
