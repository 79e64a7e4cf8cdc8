"""Turtle and N-Triples."""

import re

from pyoxigraph import RdfFormat

from foafrec.model.urls import LONGEST_IRI
from foafrec.settings import Settings
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.limits import SMALL, blows_up, too_deep, unreadable

_MOST_DIRECTIVES = 10_000
_TOKEN = re.compile(
    rb"""(?P<open> <<|[\[({] ) | (?P<close> >>|[\])}] ) | (?P<iri> <[^>]*+>? )
    | (?<![a-z:]) (?: (?P<base> base ) (?=[\s<\#]) | (?P<prefix> prefix ) (?=[\s:\#]) )
    | \#[^\r\n]*+ | \\.
    | "{3} (?:[^"\\]++|\\.|"(?!""))*+ (?:"{3})? | " (?:[^"\\]++|\\.)*+ "?
    | '{3} (?:[^'\\]++|\\.|'(?!''))*+ (?:'{3})? | ' (?:[^'\\]++|\\.)*+ '?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ABSOLUTE = re.compile(rb"<[a-zA-Z][a-zA-Z0-9+.-]*://")
_PLACE = re.compile(r"^Parser error [^:]*: ")


def read_turtle(body: bytes, url: str, found: Collector) -> None:
    if len(body) > SMALL or sum(map(body.count, (b"[", b"(", b"{", b"<<"))) > found.settings.max_nesting:
        _check_limits(body, found.settings)
    try:
        found.parse(body, RdfFormat.TURTLE, url)
    except SyntaxError as error:
        cause = _PLACE.sub("", error.msg)
        if cause.startswith("Invalid UTF-8"):
            cause = "the text is not UTF-8; save the file in that encoding"
        raise unreadable("Turtle", error.lineno, cause) from None


def _check_limits(body: bytes, settings: Settings) -> None:
    """Refuse what would crash the parser, or fill its memory, before it yields a triple to count."""
    depth = directives = base = 0
    directive = None
    for token in _TOKEN.finditer(body):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
            if depth > settings.max_nesting:
                raise too_deep(settings)
        elif kind == "close":
            depth -= 1
        elif kind in ("base", "prefix"):
            directive = kind
        elif kind == "iri" and directive:
            length = len(token[0]) + (0 if _ABSOLUTE.match(token[0]) else base)
            directives += 1
            if length > LONGEST_IRI or directives > _MOST_DIRECTIVES:
                raise blows_up("prefixes")
            base = length if directive == "base" else base
            directive = None
