"""JSON-LD. The parser has no way to fetch a context, and the bundled ones are written in before it runs."""

import json
from typing import Any, NamedTuple

from pyoxigraph import RdfFormat

from foafrec.errors import Refused
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.contexts import bundled_context
from foafrec.sources.rdf.read.limits import most_text, text_size, too_deep, too_many, unreadable

_MOST_TERMS = 2000  # the parser recurses through terms that are defined by one another

# The parser holds a whole document before it yields a triple. What that takes, in bytes, as measured:
_PER_VALUE = 700
_PER_LEVEL = 100
_PER_CHARACTER = 2
_PER_TERM = 100  # time rather than memory: a context is processed again wherever it applies


class RemoteContext(Refused):
    """A context that is neither written out nor bundled."""


class _Scope(NamedTuple):
    """What the contexts and the nodes around a value add to its cost."""

    copied: int
    """The most characters that may be copied into its triple."""
    terms: int = 0
    reapplied: int = 0
    """The characters of scoped contexts, which may apply anew at each level."""


class JsonLdReader:
    """Reads a document, or each script of a page, within one budget."""

    def __init__(self, url: str, found: Collector) -> None:
        self._url, self._found, self._settings = url, found, found.settings
        self._room = 3 * most_text(found.settings)

    def read(self, body: bytes) -> None:
        if sum(map(body.count, (b"{", b"[", b","))) > 3 * self._settings.max_triples:
            raise too_many(self._settings, "values")
        count = len(self._found.triples)
        try:
            # A lenient parser would also keep the keys that no context defines, and skip some of its steps.
            self._found.parse(self._prepared(body), RdfFormat.JSON_LD, self._url, lenient=False)
        except SyntaxError as error:
            del self._found.triples[count:]
            raise unreadable("JSON-LD", None, error.msg) from None

    def _prepared(self, body: bytes) -> bytes:
        try:
            document = json.loads(body, strict=False, parse_constant=_refuse_constant)
            self._visit(document, 1, _Scope(len(self._url)))
            return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        except RecursionError:
            raise too_deep(self._settings) from None
        except ValueError as error:
            raise unreadable(
                "JSON", getattr(error, "lineno", None), getattr(error, "msg", str(error))
            ) from None

    def _visit(self, value: Any, depth: int, scope: _Scope) -> None:
        """Put bundled contexts in place, and refuse what would fill memory."""
        if depth > self._settings.max_nesting:
            raise too_deep(self._settings)
        if isinstance(value, dict) and "@context" in value:
            scope = self._enter_context(value, depth, scope)
        self._spend(
            _PER_VALUE + _PER_LEVEL * depth + _PER_CHARACTER * (scope.copied + depth * scope.reapplied)
        )
        self._spend(_PER_TERM * scope.terms if scope.reapplied else 0)
        if isinstance(value, dict):
            # Any short name may stand for @id, so any text here may be the subject of what is within.
            longest = max((text_size(item) for item in value.values() if isinstance(item, str)), default=0)
            for key, item in value.items():
                if key != "@context":
                    self._visit(
                        item, depth + 1, scope._replace(copied=scope.copied + longest + text_size(key))
                    )
        elif isinstance(value, list):
            for item in value:
                self._visit(item, depth + 1, scope)

    def _enter_context(self, node: dict[str, Any], depth: int, scope: _Scope) -> _Scope:
        texts: list[str] = []
        terms, scoped = self._inline(node, depth, texts)
        if scope.terms + terms > _MOST_TERMS:
            raise Refused(f"The document's JSON-LD contexts define more than {_MOST_TERMS:,} terms.")
        self._spend(_PER_TERM * (scope.terms + terms))
        # An IRI is one absolute IRI from the context, and at worst every relative one after it.
        absolute = [text_size(text) for text in texts if text.startswith(("http://", "https://"))]
        growth = sum(map(text_size, texts)) - sum(absolute) + max(absolute, default=0)
        self._spend(terms * growth)
        return _Scope(scope.copied + growth, scope.terms + terms, scope.reapplied + scoped * (growth + 1))

    def _inline(self, node: dict[str, Any], depth: int, texts: list[str]) -> tuple[int, bool]:
        """Write out `node`'s context. Gives its number of terms, and whether any has its own context."""
        if depth > self._settings.max_nesting:
            raise too_deep(self._settings)
        given = node["@context"]
        contexts = [_written_out(one) for one in (given if isinstance(given, list) else [given])]
        node["@context"] = contexts if isinstance(given, list) else contexts[0]
        terms, scoped = len(contexts), False
        for context in contexts:
            if terms > _MOST_TERMS:
                break
            for definition in context.values() if isinstance(context, dict) else ():
                parts = definition.values() if isinstance(definition, dict) else [definition]
                texts += [part for part in parts if isinstance(part, str) and not part.startswith("@")]
                terms += 1
                if isinstance(definition, dict) and "@context" in definition:
                    terms, scoped = terms + self._inline(definition, depth + 2, texts)[0], True
        return terms, scoped

    def _spend(self, cost: int) -> None:
        self._room -= cost
        if self._room < 0:
            raise Refused("The document is too large or intricate to read as JSON-LD (max_triples).")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number in JSON")


def _written_out(context: Any) -> Any:
    if isinstance(context, dict) and isinstance(context.get("@import"), str):
        return _written_out(context.pop("@import")) | context
    if not isinstance(context, str):
        return context
    if (bundled := bundled_context(context)) is None:
        raise RemoteContext(
            f"The document needs the remote JSON-LD context {context[:200]!r}, which is never fetched."
            " Its author can write the context into the document."
        )
    return bundled
