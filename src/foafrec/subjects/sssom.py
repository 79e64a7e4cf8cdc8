"""Mapping tables in the Simple Standard for Sharing Ontological Mappings (SSSOM)."""

import re
import textwrap
from math import prod

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.subjects import RELATIONS, Label, Mapping, Vocabulary, is_uri
from foafrec.model.terms import OWL, RDF, RDFS, SKOS
from foafrec.model.text import tidy
from foafrec.sources.tables.reader import number, read_table
from foafrec.subjects.starting import LONGEST_LABEL

_REQUIRED = ("subject_id", "predicate_id", "object_id")
_COLUMNS = dict.fromkeys(
    (*_REQUIRED, "predicate_modifier", "confidence", "reviewer_agreement", "subject_label", "object_label"),
    (),
)
_BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "sssom": "https://w3id.org/sssom/"}
_NO_TERM = _BUILT_IN["sssom"] + "NoTermFound"
_RELATIONS = {predicate.lower(): relation for predicate, relation in RELATIONS.items()}
_SET_CONFIDENCE = "mapping_set_confidence"


def read_sssom(body: bytes, metadata: bytes = b"") -> tuple[Vocabulary, list[Problem]]:
    """The table's mappings and labels. `metadata` is the YAML file that may stand beside it."""
    table = read_table(body, _COLUMNS, required=_REQUIRED)
    beside, above = metadata.decode("utf-8-sig", "replace"), "\n".join(table.comments)
    declared = _curie_map(beside) | _curie_map(above)
    given = _entry(above, _SET_CONFIDENCE) or _entry(beside, _SET_CONFIDENCE) or ""
    try:
        set_confidence = _share(_SET_CONFIDENCE, str(given))
    except InvalidValue:
        raise Unreadable(f"its {_SET_CONFIDENCE} is not a number from 0 to 1") from None
    prefixes = _BUILT_IN | declared
    labels: dict[Label, None] = {}
    mappings: dict[Mapping, None] = {}
    for line, cells in table.rows:
        try:
            if mapping := _mapping(cells, prefixes, set_confidence):
                mappings[mapping] = None
                named = ((mapping.source, cells["subject_label"]), (mapping.target, cells["object_label"]))
                labels.update((Label(term, tidy(text, LONGEST_LABEL)), None) for term, text in named if text)
        except InvalidValue as fault:
            table.problems.append(Problem("row", f"line {line}: {fault}"))
    return Vocabulary(tuple(labels), tuple(mappings), prefixes=tuple(declared.items())), table.problems


def _entry(metadata: str, key: str) -> object:
    """One entry of the YAML, or None if it is missing. A fault in the other entries costs nothing."""
    import yaml

    entry = rf"^( *){key} *:.*(?:\n(?:\1 .*)?$)*"
    if not (found := re.search(entry, "\n".join(metadata.splitlines()), re.MULTILINE)):
        return None
    try:
        return yaml.load(textwrap.dedent(found[0]), yaml.BaseLoader)[key]
    except (yaml.YAMLError, RecursionError, TypeError, KeyError):
        return found[0]  # which is no proper value of any entry


def _curie_map(metadata: str) -> dict[str, str]:
    prefixes = _entry(metadata, "curie_map") or {}
    if not isinstance(prefixes, dict) or not all(isinstance(value, str) for value in prefixes.values()):
        raise Unreadable(
            'its curie_map is not YAML with one line such as "ex: https://example.org/" a prefix'
        )
    return prefixes


def _mapping(cells: dict[str, str], prefixes: dict[str, str], set_confidence: float | None) -> Mapping | None:
    """None for a row that says that there is no match, or that its reviewer rejects."""
    source, predicate, target = (_expanded(column, cells[column], prefixes) for column in _REQUIRED)
    modifier = cells["predicate_modifier"]
    if modifier.lower() == "not" or _NO_TERM in (source, target):
        return None
    if modifier:
        raise InvalidValue(f'the predicate_modifier must be "Not" or empty, not "{modifier}"')
    if predicate.lower() not in _RELATIONS:
        raise InvalidValue(f'"{cells["predicate_id"]}" is not a known kind of match, such as skos:closeMatch')
    agreement = _share("reviewer_agreement", cells["reviewer_agreement"], lowest=-1)
    if agreement is not None and agreement < 0:
        return None
    given = [x for x in (_share("confidence", cells["confidence"]), set_confidence) if x is not None]
    return Mapping(source, target, _RELATIONS[predicate.lower()], prod(given) if given else None)


def _share(name: str, text: str, lowest: int = 0) -> float | None:
    if not text:
        return None
    if not lowest <= (share := number(text)) <= 1:
        raise InvalidValue(f"the {name} must be from {lowest} to 1, not {text}")
    return share


def _expanded(column: str, text: str, prefixes: dict[str, str]) -> str:
    prefix, colon, local = text.partition(":")
    if colon and prefix in prefixes and not local.startswith("//"):
        return prefixes[prefix] + local.strip()
    if is_uri(uri := text.removeprefix("<").removesuffix(">")):
        return uri
    if not text:
        raise InvalidValue(f"the {column} is missing")
    if not colon:
        raise InvalidValue(f'the {column} "{text}" is neither a CURIE nor a URI')
    raise InvalidValue(f'the prefix of "{text}" is not in the curie_map')
