"""RDFa, read by pyRdfa from a tree that holds only what bears on it."""

import logging
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit
from xml.dom import minidom

import rdflib
from pyRdfa import pyRdfa
from pyRdfa.options import Options

from foafrec.errors import FoafrecError, Refused
from foafrec.model.urls import LONGEST_IRI
from foafrec.settings import Settings
from foafrec.sources.rdf.read.collect import STRING, Collector
from foafrec.sources.rdf.read.limits import blows_up, most_text, text_size, too_deep, unreadable

# Or else each odd IRI on someone else's page is printed on the user's terminal.
logging.getLogger("rdflib").addHandler(logging.NullHandler())

_MOST_WORDS = 50_000
_WORDS_PER_PREFIX = 20  # a prefix is copied into every element below it
_PROPERTIES = ("property", "rel", "rev")
_ATTRIBUTES = {*_PROPERTIES, "about", "resource", "typeof", "href", "src", "vocab", "prefix", "datatype"}
# Any word that a prefix could make into rdfa:copy, which multiplies triples beyond what can be counted here.
_MAYBE_COPY = re.compile(r"(?<!\S)(?:\S*#copy|[^\s:]*:(?:copy|opy|py|y)?|copy|opy|py|y)(?!\S)")
_LANGUAGE = re.compile(r"(?:[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8}){0,8})?")
_NUMBER_OR_DATE = re.compile(r"[\d\s:TZ.+-]{1,40}")


class _OpenElement(NamedTuple):
    element: minidom.Element
    depth: int
    properties: int
    """How many elements, from the root down to this one, may take its text as their value."""
    hanging: int
    """How many `rel` and `rev` properties may get a value from each element within."""


class RdfaTree:
    """An lxml parser target. An element with no RDFa attribute leaves only its text.

    pyRdfa cannot be stopped part of the way, so the limits are checked here, on the most that it could make.
    """

    def __init__(self, base: str, settings: Settings) -> None:
        self._base, self._settings = base, settings
        self._document = minidom.Document()
        self._open: list[_OpenElement] = []
        self._text: list[str] = []
        self._words = self._characters = 0
        self._longest_namespace = len(base)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        kept = {name: value for name, value in attributes.items() if _bears_on_rdfa(name, value)}
        if self._open and not kept and tag not in ("head", "body"):
            self._open.append(self._open[-1])
            return
        self._flush()
        depth, properties, hanging = self._open[-1][1:] if self._open else (0, 0, 0)
        if depth >= self._settings.max_nesting:
            raise too_deep(self._settings)
        element = self._document.createElement(tag)
        self._words += hanging
        for name, value in kept.items():
            self._count(name, value)
            element.setAttribute(name, _MAYBE_COPY.sub("", value) if name in _PROPERTIES else value)
        hanging = len(f"{kept.get('rel', '')} {kept.get('rev', '')}".split()) or hanging
        self._open.append(_OpenElement(element, depth + 1, properties + ("property" in kept), hanging))

    def data(self, text: str) -> None:
        if self._open and self._open[-1].properties:
            self._text.append(text)
            self._characters += text_size(text) * self._open[-1].properties

    def end(self, _: str) -> None:
        if len(self._open) > 1 and self._open[-1] is self._open[-2]:
            self._open.pop()
            return
        self._flush()
        element, _depth, _properties, hanging = self._open.pop()
        _keep_only_cheap_datatype(element)
        is_plain_link = not (hanging or element.hasChildNodes()) and element.attributes.keys() == {"href"}
        if not is_plain_link:
            # Whatever follows `</html>` belongs inside it, as in a browser.
            root: Any = self._document.documentElement or self._document
            (self._open[-1].element if self._open else root).appendChild(element)

    def close(self) -> None:
        """lxml requires it."""

    def read(self, found: Collector) -> None:
        while self._open:  # the parser may have stopped at an error
            self.end("")
        if self._characters + self._words * self._longest_namespace > most_text(self._settings):
            raise blows_up("abbreviations")
        reader = pyRdfa(_QuietOptions(embedded_rdf=False), self._base, "text/html", rdfa_version="1.1")
        try:
            reader.graph_from_DOM(self._document, _CollectingGraph(found))
        except FoafrecError:
            raise
        except Exception as error:  # pyRdfa has no exception of its own for a page that trips it
            raise unreadable("RDFa", None, str(error)) from None

    def _count(self, name: str, value: str) -> None:
        words = 1 if name == "content" else len(value.split()) or 1
        if name.startswith(("prefix", "xmlns:", "vocab")):
            self._longest_namespace = max(self._longest_namespace, text_size(value))
        self._words += words * (_WORDS_PER_PREFIX if name.startswith(("prefix", "xmlns:")) else 1)
        if self._words > _MOST_WORDS:
            raise Refused(f"The page has more than {_MOST_WORDS:,} RDFa terms and links.")

    def _flush(self) -> None:
        if self._text:
            self._open[-1].element.appendChild(self._document.createTextNode("".join(self._text)))
            self._text.clear()


def _bears_on_rdfa(name: str, value: str) -> bool:
    if name in ("lang", "xml:lang"):
        return bool(_LANGUAGE.fullmatch(value))
    known = name in _ATTRIBUTES or name == "datetime" or name.startswith("xmlns:")
    return name == "content" or (known and len(value) <= LONGEST_IRI and _can_be_split(value))


def _can_be_split(url: str) -> bool:
    """pyRdfa gives up on the whole page at one link such as `http://[your site]/`."""
    try:
        urlsplit(url)
    except ValueError:
        return False
    return True


def _keep_only_cheap_datatype(element: minidom.Element) -> None:
    """rdflib works out each typed value, and writes the decimal 1e999999999 out in full."""
    if element.hasAttribute("datatype"):
        texts = [element.getAttribute(name) for name in ("content", "datetime")]
        texts += [getattr(child, "data", "<") for child in element.childNodes]
        if not _NUMBER_OR_DATE.fullmatch(next(filter(None, texts[:2]), "".join(texts))):
            element.setAttribute("datatype", "")


class _QuietOptions(Options):  # type: ignore[misc]
    """Keeps no graph of warnings."""

    def _ignore(self, *_: object, **__: object) -> None:
        return

    add_warning = add_info = add_error = _ignore


class _CollectingGraph(rdflib.Graph):
    """Hands each triple to the collector, and keeps none."""

    def __init__(self, found: Collector) -> None:
        super().__init__(bind_namespaces="none")
        self._found = found

    def add(self, triple: tuple[rdflib.term.Node, rdflib.term.Node, rdflib.term.Node]) -> Self:
        subject, predicate, value = triple
        if isinstance(value, rdflib.Literal):
            language, datatype = value.language or "", str(value.datatype or STRING)
            self._found.add([(_node(subject), str(predicate), str(value), language, datatype)])
        else:
            self._found.add([(_node(subject), str(predicate), _node(value), "", "")])
        return self

    def bind(self, *_: object, **__: object) -> None:
        """Prefixes are of no use here."""


def _node(term: rdflib.term.Node) -> str:
    return f"_:{term}" if isinstance(term, rdflib.BNode) else str(term)
