"""Terms that are ignored because their namespace is nearly, but not quite, a known one."""

import re
from collections.abc import Iterable
from functools import lru_cache

from foafrec.model.documents import Problem
from foafrec.model.terms import DCT, FOAF, RDF, RDFS, REC, REV, SKOS, WOT
from foafrec.sources.rdf.extract.values import shown

_LONGEST_TERM = 200
# Each is recognised whatever its scheme, letter case, `www.`, version and last character.
_LOOKS_LIKE = {
    REC: r"w3id\.(?:org|com)/foafrec",
    FOAF: r"xmlns\.(?:com|org)/foaf(?:/(?:[\d.]+|spec))?[/#]*\w*$",
    WOT: r"xmlns\.(?:com|org)/wot",
    RDF: r"w3c?\.org/.*rdf-syntax-ns",
    RDFS: r"w3c?\.org/.*rdf-schema",
    SKOS: r"w3c?\.org/.*skos(?:/core|-reference|#)",
    DCT: r"purl\.org/(?:dc/|dc)terms",
    REV: r"purl\.org/stuff/rev",
}


def wrong_namespaces(properties: Iterable[str]) -> dict[str, Problem]:
    """Each namespace that some of these properties just miss, with a problem that says so."""
    examples: dict[str, str] = {}
    for term in properties:
        if len(term) <= _LONGEST_TERM and (namespace := _namespace_missed(term)):
            examples[namespace] = min(term, examples.get(namespace, term))
    return {
        namespace: Problem("misspelt", f"Ignored {shown(term)}: the namespace must be exactly <{namespace}>.")
        for namespace, term in examples.items()
    }


@lru_cache(maxsize=1024)
def _namespace_missed(term: str) -> str:
    if term[: max(term.rfind("/"), term.rfind("#")) + 1] in _LOOKS_LIKE:
        return ""
    return next((known for known, like in _LOOKS_LIKE.items() if re.search(like, term, re.IGNORECASE)), "")
