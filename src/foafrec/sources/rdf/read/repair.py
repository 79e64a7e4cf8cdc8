"""Repairing the slips that hand-written RDF/XML makes, where only one thing can have been meant."""

import re
from copy import copy

from lxml import etree

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
XML = "{http://www.w3.org/XML/1998/namespace}"

_ABOUT, _ID, _NODE_ID, _RESOURCE = RDF + "about", RDF + "ID", RDF + "nodeID", RDF + "resource"
_PARSE_TYPE, _DATATYPE = RDF + "parseType", RDF + "datatype"
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_SYNTAX = {
    name.lower(): RDF + name
    for name in ("about", "ID", "nodeID", "resource", "parseType", "datatype", "type")
} | {"lang": XML + "lang"}


def repair(root: etree._Element) -> etree._Element:
    """Make `root` valid RDF/XML in place. What has no meaning, such as stray text, is left out."""
    if root.tag == RDF + "RDF":
        _qualify(root)
        _keep_only(root, ())
        for node in _children(root):
            _repair_node(node)
    else:
        _repair_node(root)
    return root


def _repair_node(node: etree._Element) -> None:
    _qualify(node)
    if _ID in node.attrib:
        node.set(_ABOUT, node.get(_ABOUT, f"#{node.get(_ID)}"))
    _rename(node, _RESOURCE, _ABOUT)
    _drop(node, _ID, _PARSE_TYPE, _DATATYPE)
    if _ABOUT in node.attrib:
        _drop(node, _NODE_ID)
    for child in _children(node):
        _repair_property(child)


def _repair_property(element: etree._Element) -> None:
    _qualify(element)
    _rename(element, _ABOUT, _RESOURCE)
    if _RESOURCE in element.attrib:
        _drop(element, _NODE_ID)
    if not _NAME.fullmatch(element.get(_ID, "")):
        _drop(element, _ID)
    parse_type = element.get(_PARSE_TYPE)
    if parse_type is not None:
        _keep_only(element, (_PARSE_TYPE,))
        if parse_type in ("Resource", "Collection"):
            for child in _children(element):
                (_repair_property if parse_type == "Resource" else _repair_node)(child)
        elif not (len(element) or (element.text or "").strip()):
            _drop(element, _PARSE_TYPE)  # pyoxigraph rejects an empty XML literal
    elif any(child.tag.startswith("{") for child in element) and not _is_prose(element):
        _repair_objects(element)
    else:
        text = "".join(map(str, element.itertext()))
        del element[:]
        if _RESOURCE in element.attrib or _NODE_ID in element.attrib:
            element.text = None
            _drop(element, _DATATYPE)
        elif text.strip():
            element.text = text
            _keep_only(element, (_DATATYPE,))


def _is_prose(element: etree._Element) -> bool:
    """Whether this is text with markup in it, as against nodes with stray text between them."""
    return not any(child.tag.rpartition("}")[2][0].isupper() for child in element) and any(
        (text or "").strip() for text in (element.text, *(child.tail for child in element))
    )


def _repair_objects(element: etree._Element) -> None:
    """Give each node inside a property a property of its own. The first takes the IRI that it names."""
    nodes = _children(element)
    iri = element.get(_RESOURCE)
    _keep_only(element, ())
    for node in nodes:
        _repair_node(node)
    if iri is not None and not {_ABOUT, _NODE_ID} & set(nodes[0].keys()):
        nodes[0].set(_ABOUT, iri)
    if len(nodes) > 1:
        del element[:]
        for node in nodes[1:]:
            element.addnext(again := copy(element))
            again.append(node)
        element.append(nodes[0])


def _children(element: etree._Element) -> list[etree._Element]:
    """Those in a namespace. The others are removed, and so is the text between them."""
    element.text = None
    for child in list(element):
        child.tail = None
        if not child.tag.startswith("{"):
            element.remove(child)
    return list(element)


def _qualify(element: etree._Element) -> None:
    """Spell known attributes rightly, drop others in no namespace, and make any `nodeID` a valid name."""
    for name, value in element.items():
        bare = str(name).removeprefix(RDF)
        if proper := _SYNTAX.get(bare.lower()):
            del element.attrib[name]
            element.set(proper, "n" + str(value).encode().hex() if proper == _NODE_ID else value)
        elif not str(name).startswith("{"):
            del element.attrib[name]


def _rename(element: etree._Element, wrong: str, right: str) -> None:
    if (value := element.get(wrong)) is not None:
        element.set(right, element.get(right, value))
        del element.attrib[wrong]


def _drop(element: etree._Element, *names: str) -> None:
    for name in names:
        element.attrib.pop(name, "")


def _keep_only(element: etree._Element, names: tuple[str, ...]) -> None:
    _drop(element, *{*map(str, element.attrib)}.difference(names, (_ID, XML + "base", XML + "lang")))
