"""Labels and mappings, from triples."""

from collections import defaultdict
from collections.abc import Iterable

from foafrec.model.documents import Problem
from foafrec.model.subjects import RELATIONS, Label, Mapping, Relation, Vocabulary, as_share
from foafrec.model.terms import RDFS, REC, SKOS
from foafrec.model.text import tidy
from foafrec.model.triples import Literal, Triple

_XL = "http://www.w3.org/2008/05/skos-xl#"

LABELS = {
    SKOS + "prefLabel": True,
    RDFS + "label": True,
    SKOS + "altLabel": False,
    SKOS + "hiddenLabel": False,
}
"""The predicates that give a label, and whether it is a preferred one."""
OVERLAP_PARTS = (REC + "source", REC + "target", REC + "proportion")
_LABEL_NODES = {_XL + "prefLabel": True, _XL + "altLabel": False, _XL + "hiddenLabel": False}
_LONGEST_LABEL = 200
_MOST_FORMS = 10  # of one SKOS-XL label, which should have just one
_LITERAL_FORM = _XL + "literalForm"
_DEFINED_BY = RDFS + "isDefinedBy"
_READ = {*LABELS, *RELATIONS, *OVERLAP_PARTS, *_LABEL_NODES, _LITERAL_FORM, _DEFINED_BY}

_Said = dict[str, list[Triple]]


def extract_vocabulary(triples: Iterable[Triple]) -> tuple[Vocabulary, list[Problem]]:
    """What the triples say about subjects, and the faulty mappings that were left out."""
    said: _Said = defaultdict(list)
    for triple in triples:
        if triple[1] in _READ:
            said[triple[1]].append(triple)
    if not said:
        return Vocabulary(), []
    problems: list[Problem] = []
    mappings = sorted(_relations(said, problems) + _overlaps(said, problems))
    definitions = sorted((s, str(o)) for s, _, o in said[_DEFINED_BY] if _is_iri(s) and _is_iri(o))
    return Vocabulary(tuple(sorted(_labels(said))), tuple(mappings), tuple(definitions)), problems


def _is_iri(node: str | Literal) -> bool:
    return isinstance(node, str) and not node.startswith("_:")


def _shown(node: str | Literal) -> str:
    if isinstance(node, Literal):
        return f'the text "{node.text[:80]}"'
    return f"<{node}>" if _is_iri(node) else "a node with no URI"


def _labels(said: _Said) -> list[Label]:
    forms = defaultdict(list)
    for node, _, form in said[_LITERAL_FORM]:
        if isinstance(form, Literal):
            forms[node].append(form)
    for literals in forms.values():
        literals.sort()
    given = [(s, o, preferred) for predicate, preferred in LABELS.items() for s, _, o in said[predicate]]
    given += [
        (s, form, preferred)
        for predicate, preferred in _LABEL_NODES.items()
        for s, _, node in said[predicate]
        for form in ([node] if isinstance(node, Literal) else forms[node][:_MOST_FORMS])
    ]
    return [
        Label(s, text, o.language, preferred)
        for s, o, preferred in given
        if isinstance(o, Literal) and s[0] != "_" and (text := tidy(o.text, _LONGEST_LABEL))
    ]


def _relations(said: _Said, problems: list[Problem]) -> list[Mapping]:
    pairs: dict[Relation, dict[tuple[str, str], None]] = defaultdict(dict)
    for predicate, relation in RELATIONS.items():
        for s, _, o in said[predicate]:
            if isinstance(o, str) and s[0] != "_" and o[:1] != "_":
                # A thesaurus states most links from both ends. One of each is enough.
                if relation is Relation.NARROWER:
                    pairs[Relation.BROADER][o, s] = None
                else:
                    pairs[relation][s, o] = None
            elif "/skos/" in predicate:  # OWL and RDFS have other, proper uses for nodes with no URI
                name = predicate.rpartition("#")[2]
                message = (
                    f"The {name} link from {_shown(s)} to {_shown(o)} was dropped: both ends must be URIs."
                )
                problems.append(Problem("mapping", message))
    return [Mapping(s, o, relation) for relation, ends in pairs.items() for s, o in ends if s != o]


def _overlaps(said: _Said, problems: list[Problem]) -> list[Mapping]:
    nodes: dict[str, tuple[set[str | Literal], ...]] = defaultdict(lambda: (set(), set(), set()))
    for index, predicate in enumerate(OVERLAP_PARTS):
        for node, _, value in said[predicate]:
            nodes[node][index].add(value)
    mappings = []
    for node, parts in nodes.items():
        try:
            mappings.append(_overlap(*parts))
        except ValueError as fault:
            place = [f" <{node}>"] if _is_iri(node) else []
            for word, ends in zip(("from", "to"), parts, strict=False):
                place += [f" {word} {shown}" for shown in sorted(map(_shown, ends))[:1]]
            problems.append(Problem("mapping", f"The rec:Overlap{''.join(place)} was dropped: {fault}."))
    return mappings


def _overlap(*parts: set[str | Literal]) -> Mapping:
    for name, values in zip(("source", "target", "proportion"), parts, strict=True):
        if len(values) != 1:
            raise ValueError(f"it needs one rec:{name}, and has {len(values) or 'none'}")
    (source,), (target,), (proportion,) = parts
    if not (_is_iri(source) and _is_iri(target)):
        raise ValueError("both ends must be URIs")
    share = as_share(proportion.text) if isinstance(proportion, Literal) else None
    if share is None:
        raise ValueError(
            f"its proportion must be a number from 0 to 1, not {_shown(proportion).removeprefix('the text ')}"
        )
    return Mapping(str(source), str(target), Relation.OVERLAP, share)
