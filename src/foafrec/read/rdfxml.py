"""RDF/XML. lxml settles encodings, entities and well-formedness, and pyoxigraph reads the grammar."""

import re
import sys
from collections.abc import Mapping
from typing import Any

import pyoxigraph
from lxml import etree

from foafrec.errors import FoafrecError
from foafrec.read.collect import Collector
from foafrec.read.limits import SMALL, NotRdf, blows_up, most_text, too_deep, too_many, unreadable
from foafrec.read.mending import RDF, XML, mend
from foafrec.settings import Settings

_SIGNS_OF_RDF = {RDF.strip("{}"), "http://xmlns.com/foaf/0.1/", "https://w3id.org/foafrec/ns#"}
_OTHER_ROOTS = {"feed", "rss", "svg", "opml"}
_MOST_NAMESPACES = 500
_LARGEST_NAMESPACE = 320  # bytes in memory
_PLACE = re.compile(r",? line \d+, column \d+$")


def read_rdfxml(body: bytes, url: str, found: Collector) -> None:
    settings = found.settings
    if len(body) > SMALL:
        _parse_xml(body, settings, _Survey(url, settings))
    root = _rdf_element(_parse_xml(body, settings))
    text = etree.tostring(root, encoding="utf-8", with_tail=False)
    if len(body) <= SMALL and (len(text) > SMALL or root.xpath(f"boolean({'*/' * settings.max_nesting}.)")):
        _parse_xml(body, settings, _Survey(url, settings))
    try:
        found.add_quads(_quads(text, url))
    except SyntaxError:
        found.triples.clear()
        try:
            found.add_quads(_quads(etree.tostring(mend(root), encoding="utf-8", with_tail=False), url))
        except SyntaxError as error:
            raise unreadable("RDF/XML", None, error.msg) from None


def _quads(text: bytes, url: str) -> pyoxigraph.QuadParser:
    return pyoxigraph.parse(text, pyoxigraph.RdfFormat.RDF_XML, base_iri=url, lenient=True)


def _parse_xml(body: bytes, settings: Settings, target: Any = None) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        target=target,
    )
    stripped = body.lstrip()
    try:
        return etree.fromstring(stripped, parser)
    except etree.XMLSyntaxError as error:
        skipped = body.count(b"\n", 0, len(body) - len(stripped))
        raise _explained(error, skipped, settings) from None


def _explained(error: etree.XMLSyntaxError, skipped_lines: int, settings: Settings) -> FoafrecError:
    cause = _PLACE.sub("", error.msg)
    if "Excessive depth" in cause:
        return too_deep(settings)
    if any(
        sign in cause
        for sign in ("amplification", "entity reference loop", "entity nesting", "limit exceeded")
    ):
        return blows_up("entities")
    if "Invalid bytes" in cause:
        cause = "the text is not in the encoding that it declares (UTF-8, if it declares none)"
    return unreadable("XML", (error.lineno or 1) + skipped_lines, cause)


def _rdf_element(root: etree._Element) -> etree._Element:
    """`rdf:RDF`, or the one node that stands in its place."""
    if root.tag == RDF + "RDF":
        return root
    name = root.tag.rpartition("}")[2]
    if name not in _OTHER_ROOTS:
        if (wrapped := root.find(RDF + "RDF")) is not None:
            return wrapped
        if name != root.tag and name != "RDF" and not _SIGNS_OF_RDF.isdisjoint(root.nsmap.values()):
            return root
    if name == "RDF":
        raise unreadable("RDF/XML", 1, f"the RDF element is not in the namespace {RDF.strip('{}')}")
    raise NotRdf(f"Not RDF, but XML whose root is <{name[:40]}>.")


class _Survey:
    """A pass that builds no tree, and refuses what would fill memory before there is a triple to count."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._settings = settings
        self._nodes = 3 * settings.max_triples
        self._room = most_text(settings)
        self._namespaces: list[int] = []
        self._inherited = [len(url)]  # for each open element, the text that is copied into all within it

    def start_ns(self, prefix: str, uri: str) -> None:
        self._namespaces.append(len(prefix) + len(uri))
        if len(self._namespaces) > _MOST_NAMESPACES or sys.getsizeof(uri) > _LARGEST_NAMESPACE:
            raise blows_up("namespaces")

    def end_ns(self, _: str) -> None:
        self._namespaces.pop()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        inherited, own = self._inherited[-1], len(tag)
        if attributes:
            own += sum(map(len, attributes)) + sum(map(len, attributes.values()))
            inherited += len(attributes.get(XML + "base", "")) + len(attributes.get(XML + "lang", ""))
            if attributes.get(RDF + "parseType", attributes.get("parseType")) not in (
                None,
                "Resource",
                "Collection",
            ):
                inherited += sum(self._namespaces) + 10 * len(self._namespaces)
        self._inherited.append(inherited)
        self._room -= (len(attributes) or 1) * (inherited + own)
        self._nodes -= 1 + len(attributes)
        if len(self._inherited) - 1 > self._settings.max_nesting:
            raise too_deep(self._settings)
        if self._nodes < 0:
            raise too_many(self._settings, "elements")
        if self._room < 0:
            raise blows_up("abbreviations")

    def end(self, _: str) -> None:
        self._inherited.pop()

    def close(self) -> None:
        """lxml requires it."""
