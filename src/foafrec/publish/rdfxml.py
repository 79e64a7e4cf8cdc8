"""Changing some descriptions in an RDF/XML file, and keeping the others with their comments and spacing."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy

from lxml import etree

from foafrec.errors import Unreadable
from foafrec.model.terms import PREFIXES, RDF, TYPE
from foafrec.model.triples import Literal
from foafrec.publish.folder import relative
from foafrec.publish.trees import ResourceTree, is_blank

_RDF = f"{{{RDF}}}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_LOCAL_NAME = re.compile(r"[^\W\d][\w.-]*$")


class XmlFile:
    media_type = "application/rdf+xml"
    EMPTY = etree.tostring(etree.Element(_RDF + "RDF", nsmap=PREFIXES))

    def __init__(self, body: bytes, base: str) -> None:
        parser = etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        try:
            self._root = etree.fromstring(body.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable(f"it is not XML ({error.msg})") from None
        if self._root.tag != _RDF + "RDF":
            raise Unreadable("its outermost element is not rdf:RDF")
        self._base = base

    def pieces(self) -> list[bytes]:
        """Each outermost description as a document of its own."""
        shell, pieces = deepcopy(self._root), []
        for child in self._root.iterchildren("*"):
            shell[:] = [deepcopy(child)]
            pieces.append(etree.tostring(shell))
        return pieces

    def rewritten(
        self, changes: Mapping[int, Sequence[ResourceTree]], added: Sequence[ResourceTree]
    ) -> bytes:
        document = deepcopy(self._root.getroottree())
        root = document.getroot()
        for number, old in enumerate(list(root.iterchildren("*"))):
            for tree in changes.get(number, ()):
                old.addprevious(self._outermost(root, tree))
            if number in changes:
                root.remove(old)
        for tree in added:
            self._outermost(root, tree)
            if len(root) > 1:
                root[-2].tail = "\n\n  "
        root.text = root.text or "\n\n  "
        if len(root):
            root[-1].tail = "\n"
        text = etree.tostring(document, encoding="UTF-8", xml_declaration=True)
        return text + b"\n"

    def _outermost(self, root: etree._Element, tree: ResourceTree) -> etree._Element:
        element = self._describe(root, tree)
        if root.get(_LANGUAGE):
            element.set(_LANGUAGE, "")
        etree.indent(element, "  ", level=1)
        element.tail = "\n\n  "
        return element

    def _describe(self, parent: etree._Element, tree: ResourceTree) -> etree._Element:
        properties, tag = list(tree.properties), _RDF + "Description"
        for predicate, value in properties:
            if predicate == TYPE and isinstance(value, str) and value.startswith(tuple(PREFIXES.values())):
                properties.remove((predicate, value))
                tag = _tag(value)
                break
        element = etree.SubElement(parent, tag)
        if tree.name:
            element.set(*self._naming(tree.name, "about"))
        for predicate, value in properties:
            child = etree.SubElement(element, _tag(predicate))
            if isinstance(value, ResourceTree):
                self._describe(child, value)
            elif isinstance(value, Literal):
                child.text = value.text
                if value.language:
                    child.set(_LANGUAGE, value.language)
                elif value.datatype:
                    child.set(_RDF + "datatype", value.datatype)
            else:
                child.set(*self._naming(value, "resource"))
        return element

    def _naming(self, node: str, attribute: str) -> tuple[str, str]:
        if is_blank(node):
            return _RDF + "nodeID", node.removeprefix("_:")
        return _RDF + attribute, relative(node, self._base)


def _tag(iri: str) -> str:
    return "{" + _LOCAL_NAME.sub(r"}\g<0>", iri, count=1)
