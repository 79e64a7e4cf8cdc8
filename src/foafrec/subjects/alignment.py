"""Files in the format of the Alignment API, with EDOAL's named entities."""

import re
from typing import cast
from urllib.parse import urljoin

from lxml import etree

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.subjects import RELATIONS, Mapping, Relation, Vocabulary, as_share
from foafrec.model.terms import SKOS

_NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
_DECLARED = re.compile(r"""xmlns(?::\w+)?\s*=\s*["']""" + re.escape(_NAMESPACE))
# "<" says that the first entity is the narrower, so the second is broader.
_RELATIONS = {
    "=": Relation.EXACT,
    "equivalence": Relation.EXACT,
    "equivrelation": Relation.EXACT,
    "<": Relation.BROADER,
    "subsumedby": Relation.BROADER,
    "subsumedrelation": Relation.BROADER,
    "instanceof": Relation.BROADER,
    ">": Relation.NARROWER,
    "subsumes": Relation.NARROWER,
    "subsumerelation": Relation.NARROWER,
    "hasinstance": Relation.NARROWER,
}
_DISJOINT = ("%", "disjoint", "incompatrelation")


def is_alignment(body: bytes) -> bool:
    """Whether this XML declares the format's namespace. The NULs are those of UTF-16."""
    return bool(_DECLARED.search(body[:16_384].replace(b"\0", b"").decode("latin-1")))


def read_alignment(body: bytes, url: str) -> tuple[Vocabulary, list[Problem]]:
    """Real files are often not valid RDF/XML, and RDF has no line numbers, so this reads plain XML."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True)  # type: ignore[arg-type]
    try:
        root = etree.fromstring(body.lstrip(), parser, base_url=url)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is not well-formed XML: {error.msg}") from None
    blank_lines = body[: len(body) - len(body.lstrip())].count(b"\n")
    mappings: list[Mapping] = []
    problems = []
    for cell in root.iter("{*}Cell"):
        try:
            mappings += _mappings(cell)
        except InvalidValue as fault:
            line = blank_lines + cast(int, cell.sourceline)
            problems.append(Problem("mapping", f"line {line}: {fault}"))
    return Vocabulary(mappings=tuple(mappings)), problems


def _mappings(cell: etree._Element) -> list[Mapping]:
    parts = {part.tag.rpartition("}")[2]: part for part in cell if isinstance(part.tag, str)}
    source, target = (_entity(name, parts.get(name)) for name in ("entity1", "entity2"))
    measure = (parts["measure"].text or "").strip() if "measure" in parts else ""
    if (degree := as_share(measure or "1")) is None:
        raise InvalidValue(f'the measure must be a number from 0 to 1, not "{measure}"')
    written = (
        (_named(parts["relation"]) or parts["relation"].text or "").strip() if "relation" in parts else ""
    )
    name = written.rpartition(".")[2].lower() or "="  # it may be the name of a Java class
    if name in _DISJOINT:
        return [Mapping(*ends, Relation.OVERLAP, 0.0) for ends in ((source, target), (target, source))]
    if not (relation := _RELATIONS.get(name) or RELATIONS.get(written.replace("skos:", SKOS))):
        raise InvalidValue(f'the relation must be =, <, > or %, not "{written}"')
    return [Mapping(source, target, relation, degree)]


def _entity(name: str, element: etree._Element | None) -> str:
    if element is None:
        raise InvalidValue(f"the Cell has no {name}")
    uri = _named(element) or (_named(element[0]) if len(element) == 1 else "")
    if not uri:
        raise InvalidValue(f"{name} has no URI; only named entities can be subjects")
    try:
        return uri if ":" in uri else urljoin(element.base or "", uri)
    except ValueError:
        raise InvalidValue(f'{name} is "{uri}", which is not a URI') from None


def _named(element: etree._Element) -> str:
    uris = (uri for key, uri in element.items() if str(key).rpartition("}")[2] in ("resource", "about"))
    return str(next(uris, "")).strip()
