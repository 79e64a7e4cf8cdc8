"""Which properties a SPARQL query can match, so that only their triples need be loaded.

It goes by the query's tokens alone. Wherever they leave any doubt, every property may match.
"""

import re
from collections.abc import Mapping

from foafrec.model.terms import TYPE

STRING = (
    r""""{3}(?:\\.|(?!"{3})[^\\])*+(?:"{3})?|"(?:\\.|[^"\\\n])*+"?"""
    r"""|'{3}(?:\\.|(?!'{3})[^\\])*+(?:'{3})?|'(?:\\.|[^'\\\n])*+'?"""
)
"""A string literal, even if it is left open."""

_WIDE = r"[^\x00-\xb6]"  # this compiles a hundred times as fast as the range that it leaves
_NAME = rf"(?:\.*+(?:[-\w%:]|{_WIDE}))*+"
_TOKEN = re.compile(
    rf"""(?P<comment> \#[^\r\n]*+ )
    | (?P<V> [?$](?:\w|{_WIDE})++ )
    | (?P<L> {STRING} | @[-\w]++ | _:{_NAME} | (?:\d++\.(?=[eE])|\d*+\.?\d++)(?:[eE][-+]?\d++)? )
    | (?P<I> <[^<>\s]*+> )
    | (?P<word> (?=[\w:]){_NAME} )
    | \S""",
    re.VERBOSE,
)
_ABSOLUTE = re.compile(r"<[a-zA-Z][a-zA-Z0-9+.-]*:[^\\]*>")
_WORDS = {"a": "I", "true": "L", "false": "L"}

# These are matched against the query's shape, in which a token is one character: V for a variable, I for an
# IRI, L for a literal or blank node, K for a keyword, and a mark for itself.
_LISTED_VARIABLES = re.compile("KV+")  # as after SELECT; no triple pattern comes straight after a keyword
_MATCHES_ANY = re.compile(
    r"[^{.(,}K=&]V[^.,;)\]{}K=!&|*/>]"  # a variable between a subject and an object
    r"|[I)][*?]"  # a path that may have no steps, and so matches every node there is
    r"|![I^(]"  # a negated path
    r"|<[<I]|~|\{\|"  # a reified triple, which has the property rdf:reifies without naming it
    r"|\\"  # an escape, which may spell anything
)


def properties_matched(query: str, prefixes: Mapping[str, str]) -> set[str] | None:
    """IRIs that include every property that a valid query can match. None if it may match any."""
    prefixes, found, shape = dict(prefixes), set(), []
    tokens = (token for token in _TOKEN.finditer(query) if token.lastgroup != "comment")
    for token in tokens:
        kind, text = token.lastgroup or token[0], token[0]
        if kind == "word" and ":" in text:
            prefix, _, local = text.partition(":")
            if prefix not in prefixes:
                return None
            kind, text = "I", f"<{prefixes[prefix]}{local}>"
        elif text.upper() == "PREFIX":
            prefix, namespace = next(tokens)[0], next(tokens)[0]
            prefixes[prefix.removesuffix(":")] = namespace[1:-1]
            continue
        elif text.upper() in ("BASE", "DESCRIBE"):
            return None
        elif kind == "word":
            kind, text = _WORDS.get(text.lower(), "K"), f"<{TYPE}>"
        if kind == "I":
            if not _ABSOLUTE.fullmatch(text):
                return None
            found.add(text[1:-1])
        shape.append(kind)
    pattern = _LISTED_VARIABLES.sub("K", "".join(shape))
    return None if _MATCHES_ANY.search(pattern) else found
