"""RDF/XML. lxml settles encodings, entities and well-formedness, and pyoxigraph reads the grammar."""

import re
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import urljoin

from lxml import etree
from pyoxigraph import RdfFormat

from foafrec.errors import FoafrecError
from foafrec.settings import Settings
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.limits import SMALL, NotRdf, blows_up, most_text, too_deep, too_many, unreadable
from foafrec.sources.rdf.read.repair import RDF, XML, repair

_SIGNS_OF_RDF = {RDF.strip("{}"), "http://xmlns.com/foaf/0.1/", "https://w3id.org/foafrec/ns#"}
_OTHER_ROOTS = {"feed", "rss", "svg", "opml"}
_MOST_NAMESPACES = 500
_LARGEST_NAMESPACE = 320  # bytes in memory
_PADDED = re.compile(rb'"(?:(?<= ")|(?<==") )')  # a space just inside the quotes of an attribute
_PLACE = re.compile(r",? line \d+, column \d+$")


def read_rdfxml(body: bytes, url: str, found: Collector) -> None:
    settings = found.settings
    if len(body) > SMALL:
        _parse_xml(body, settings, _LimitCheck(url, settings))
    root = _rdf_element(_parse_xml(body, settings))
    text = _written(root)
    if len(body) <= SMALL and (len(text) > SMALL or _goes_below(settings.max_nesting)(root)):
        _parse_xml(body, settings, _LimitCheck(url, settings))
    if b"xml:base=" in text or _PADDED.search(text):
        _resolve_iris(root, url)
        text = _written(root)
    try:
        found.parse(text, RdfFormat.RDF_XML, url)
    except SyntaxError:
        found.start_again()
        try:
            found.parse(_written(repair(root)), RdfFormat.RDF_XML, url)
        except SyntaxError as error:
            raise unreadable("RDF/XML", None, error.msg) from None


@cache
def _goes_below(depth: int) -> etree.XPath:
    return etree.XPath(f"boolean({'*/' * depth}.)", regexp=False)


def _written(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="utf-8", with_tail=False)


def _parse_xml(body: bytes, settings: Settings, target: Any = None) -> etree._Element:
    # The parser is let go on after an error because it objects to namespaces that RDF allows, such as
    # those with an accent. `collect_ids` stays on: turning it off makes libxml2 load external DTDs.
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
        target=target,
    )
    stripped = body.lstrip()
    skipped_lines = body.count(b"\n", 0, len(body) - len(stripped))
    try:
        root = etree.fromstring(stripped, parser)
    except etree.XMLSyntaxError as error:
        raise _explained(error.msg, (error.lineno or 1) + skipped_lines, settings) from None
    for entry in parser.error_log:
        if entry.level_name != "WARNING" and entry.type_name != "WAR_NS_URI":
            at_the_end = entry.line > stripped.rstrip().count(b"\n") and not stripped.rstrip().endswith(b">")
            cut = entry.type_name == "ERR_TAG_NOT_FINISHED" or (
                at_the_end and entry.type_name != "ERR_DOCUMENT_END"
            )
            cause = f"the document is cut short ({entry.message.strip()})" if cut else entry.message
            raise _explained(cause, entry.line + skipped_lines, settings)
    return root


def _resolve_iris(root: etree._Element, url: str) -> None:
    """pyoxigraph takes every `xml:base` for absolute, and the spaces around an IRI for part of it."""
    for element in root.iter():
        for name in (RDF + "about", RDF + "resource"):
            if iri := element.get(name):
                element.set(name, iri.strip())
        if (base := element.get(XML + "base")) is not None:
            outer = next(filter(None, (above.get(XML + "base") for above in element.iterancestors())), url)
            try:
                element.set(XML + "base", urljoin(outer, base.strip()))
            except ValueError:
                raise unreadable("RDF/XML", None, f"the xml:base {base} is not an IRI") from None


def _explained(message: str, line: int, settings: Settings) -> FoafrecError:
    cause = _PLACE.sub("", message)
    if "Excessive depth" in cause:
        return too_deep(settings)
    if any(
        sign in cause
        for sign in ("amplification", "entity reference loop", "entity nesting", "limit exceeded")
    ):
        return blows_up("entities")
    if "Invalid bytes" in cause:
        cause = "the text is not in the encoding that it declares (UTF-8, if it declares none)"
    return unreadable("XML", line, cause)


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


class _LimitCheck:
    """A pass that builds no tree, and refuses what would fill memory before there is a triple to count."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._settings = settings
        self._nodes = 3 * settings.max_triples
        self._bytes_left = most_text(settings)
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
        self._bytes_left -= (len(attributes) or 1) * (inherited + own)
        self._nodes -= 1 + len(attributes)
        if len(self._inherited) - 1 > self._settings.max_nesting:
            raise too_deep(self._settings)
        if self._nodes < 0:
            raise too_many(self._settings, "elements")
        if self._bytes_left < 0:
            raise blows_up("abbreviations")

    def end(self, _: str) -> None:
        self._inherited.pop()

    def close(self) -> None:
        """lxml requires it."""
