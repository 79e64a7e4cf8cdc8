"""Mapping tables in the Simple Standard for Sharing Ontological Mappings (SSSOM)."""

import re
import textwrap

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.subjects import RELATIONS, SKOS, Label, Mapping, Vocabulary, is_uri
from foafrec.sources.tables.reader import number, read_table

_REQUIRED = ("subject_id", "predicate_id", "object_id")
_COLUMNS = dict.fromkeys(
    (*_REQUIRED, "predicate_modifier", "confidence", "subject_label", "object_label"), ()
)
_BUILT_IN = {
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": SKOS,
    "sssom": "https://w3id.org/sssom/",
}
_NO_TERM = _BUILT_IN["sssom"] + "NoTermFound"
_RELATIONS = {predicate.lower(): relation for predicate, relation in RELATIONS.items()}
_CURIE_MAP = re.compile(r"^( *)curie_map *:.*(?:\n(?:\1 .*)?$)*", re.MULTILINE)


def read_sssom(body: bytes, metadata: bytes = b"") -> tuple[Vocabulary, list[Problem]]:
    """The table's mappings and labels. `metadata` is the YAML file that may stand beside it."""
    table = read_table(body, _COLUMNS, required=_REQUIRED)
    declared = _curie_map(metadata.decode("utf-8-sig", "replace")) | _curie_map("\n".join(table.comments))
    prefixes = _BUILT_IN | declared
    labels: dict[Label, None] = {}
    mappings: dict[Mapping, None] = {}
    for line, cells in table.rows:
        try:
            if mapping := _mapping(cells, prefixes):
                mappings[mapping] = None
                named = ((mapping.source, cells["subject_label"]), (mapping.target, cells["object_label"]))
                labels.update((Label(term, text), None) for term, text in named if text)
        except InvalidValue as fault:
            table.problems.append(Problem("row", f"line {line}: {fault}"))
    return Vocabulary(tuple(labels), tuple(mappings), prefixes=tuple(declared.items())), table.problems


def _curie_map(metadata: str) -> dict[str, str]:
    """The rest of the metadata is not needed, so a fault in it costs nothing."""
    import yaml

    if not (found := _CURIE_MAP.search("\n".join(metadata.splitlines()))):
        return {}
    try:
        prefixes = yaml.load(textwrap.dedent(found[0]), yaml.BaseLoader)["curie_map"] or {}
    except (yaml.YAMLError, RecursionError, TypeError, KeyError):
        prefixes = None
    if not isinstance(prefixes, dict) or not all(isinstance(value, str) for value in prefixes.values()):
        raise Unreadable(
            'its curie_map is not YAML with one line such as "ex: https://example.org/" a prefix'
        )
    return prefixes


def _mapping(cells: dict[str, str], prefixes: dict[str, str]) -> Mapping | None:
    """None for a row that says that there is no match."""
    source, predicate, target = (_expanded(column, cells[column], prefixes) for column in _REQUIRED)
    modifier = cells["predicate_modifier"]
    if modifier.lower() == "not" or _NO_TERM in (source, target):
        return None
    if modifier:
        raise InvalidValue(f'the predicate_modifier must be "Not" or empty, not "{modifier}"')
    if predicate.lower() not in _RELATIONS:
        raise InvalidValue(f'"{cells["predicate_id"]}" is not a known kind of match, such as skos:closeMatch')
    confidence = number(cells["confidence"]) if cells["confidence"] else None
    if confidence is not None and not 0 <= confidence <= 1:
        raise InvalidValue(f"the confidence must be from 0 to 1, not {cells['confidence']}")
    return Mapping(source, target, _RELATIONS[predicate.lower()], confidence)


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
