"""JSON-LD. The parser has no way to fetch a context, and the bundled ones are written in before it runs."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, RdfFormat

from foafrec.errors import Refused
from foafrec.model.documents import Problem
from foafrec.model.triples import Literal
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.contexts import bundled_context
from foafrec.sources.rdf.read.limits import most_text, text_size, too_deep, too_many, unreadable

_MOST_TERMS = 2000  # the parser recurses through terms that are defined by one another
_MAYBE_ILL_FORMED = re.compile(rb'@language|"(?:https?:|mailto:|[./#])[^" <>{}|^`]*+[ <>{}|^`]')
_LANGUAGE_TAG = re.compile(r"(?:[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8})*)?")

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
        self._remote: list[str] = []
        self.problems: list[Problem] = []

    def read(self, body: bytes) -> None:
        if sum(map(body.count, (b"{", b"[", b","))) > 3 * self._settings.max_triples:
            raise too_many(self._settings, "values")
        count = len(self._found.triples)
        self._remote.clear()
        prepared = self._prepared(body)
        try:
            # A lenient parser would also keep the keys that no context defines, and skip some of its steps.
            self._found.parse(prepared, RdfFormat.JSON_LD, self._url, lenient=False)
        except SyntaxError as error:
            del self._found.triples[count:]
            if self._remote:
                raise RemoteContext(
                    f"The document needs the remote JSON-LD context {self._remote[0][:200]!r}, which is never"
                    " fetched. Its author can write the context into the document."
                ) from None
            raise unreadable("JSON-LD", None, error.msg) from None
        if not self.problems and _MAYBE_ILL_FORMED.search(prepared):
            self._report_left_out(prepared)

    def _report_left_out(self, prepared: bytes) -> None:
        """The strict parser drops a statement with an ill-formed IRI or language tag, and does not say so."""
        everything = Collector(self._settings)
        with suppress(SyntaxError, Refused):
            everything.parse(prepared, RdfFormat.JSON_LD, self._url)
        faults = [
            fault
            for subject, predicate, value in everything.triples
            if ":" in predicate and (fault := _ill_formed(subject) or _ill_formed(value))
        ]
        if faults:
            more = f", and {len(faults) - 1:,} more" if faults[1:] else ""
            message = f"Left out a JSON-LD statement with the ill-formed {faults[0]}{more}."
            self.problems.append(Problem("statement", message))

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
        contexts = [self._written_out(one) for one in (given if isinstance(given, list) else [given])]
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

    def _written_out(self, context: Any) -> Any:
        """One that is not bundled is left for the parser to refuse, as it may be part of a JSON literal."""
        if isinstance(context, dict) and isinstance(context.get("@import"), str):
            imported = self._written_out(context["@import"])
            own = {term: value for term, value in context.items() if term != "@import"}
            return imported | own if isinstance(imported, dict) else context
        if not isinstance(context, str):
            return context
        if (bundled := bundled_context(context)) is None:
            self._remote.append(context)
        return bundled or context

    def _spend(self, cost: int) -> None:
        self._room -= cost
        if self._room < 0:
            raise Refused("The document is too large or intricate to read as JSON-LD (max_triples).")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number in JSON")


def _ill_formed(term: str | Literal) -> str:
    """What is wrong with it, if anything."""
    if isinstance(term, Literal):
        return "" if _LANGUAGE_TAG.fullmatch(term.language) else f"language tag {term.language[:40]!r}"
    try:
        if not term.startswith("_:"):
            NamedNode(term)
    except ValueError:
        return f"IRI {term[:200]!r}"
    return ""
