"""RDFa, read by pyRdfa from a tree that holds only what bears on it."""

import logging
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from xml.dom import minidom

import rdflib
from pyRdfa import builtInTransformers
from pyRdfa.host import HostLanguage
from pyRdfa.options import Options
from pyRdfa.parse import parse_one_node
from pyRdfa.state import ExecutionContext

from foafrec.errors import FoafrecError, Refused
from foafrec.model.addresses import LONGEST_IRI
from foafrec.settings import Settings
from foafrec.sources.rdf.read.collect import STRING, Collector
from foafrec.sources.rdf.read.limits import too_deep, unreadable

# Or else each odd IRI on someone else's page is printed on the user's terminal.
logging.getLogger("rdflib").addHandler(logging.NullHandler())

_MOST_WORDS = 50_000
_WORDS_PER_PREFIX = 20  # a prefix is copied into every element below it
_ATTRIBUTES = {
    "about",
    "resource",
    "typeof",
    "property",
    "rel",
    "rev",
    "href",
    "src",
    "vocab",
    "prefix",
    "datatype",
}
_LANGUAGE = re.compile(r"(?:[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8}){0,8})?")
_NUMBER_OR_DATE = re.compile(r"[\d\s:TZ.+-]{1,40}")


class RdfaTree:
    """An lxml parser target. An element with no RDFa attribute leaves only its text."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._document = minidom.Document()
        self._open: list[
            tuple[minidom.Element, int, bool]
        ] = []  # each with its depth, and whether text counts
        self._text: list[str] = []
        self._words = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        kept = {name: value for name, value in attributes.items() if _bears_on_rdfa(name, value)}
        if self._open and not kept and tag not in ("head", "body"):
            self._open.append(self._open[-1])
            return
        self._flush()
        element = self._document.createElement(tag)
        for name, value in kept.items():
            self._count(name, value)
            element.setAttribute(name, value)
        parent, depth, in_property = self._open[-1] if self._open else (self._root_or_document(), 0, False)
        if depth >= self._settings.max_nesting:
            raise too_deep(self._settings)
        parent.appendChild(element)
        self._open.append((element, depth + 1, in_property or "property" in kept))

    def data(self, text: str) -> None:
        if self._open and self._open[-1][2]:
            self._text.append(text)

    def end(self, _: str) -> None:
        if len(self._open) < 2 or self._open[-1] is not self._open[-2]:
            self._flush()
            _keep_only_cheap_datatype(self._open[-1][0])
        self._open.pop()

    def close(self) -> None:
        """lxml requires it."""

    def read(self, base: str, found: Collector) -> None:
        root, sink, options = self._document.documentElement, _Sink(found), _QuietOptions(embedded_rdf=False)
        options.host_language = HostLanguage.html5
        try:
            state = ExecutionContext(root, sink, base=base, options=options, rdfa_version="1.1")
            for transform in builtInTransformers:
                transform(root, options, state)
            parse_one_node(root, sink, None, state, [])
        except FoafrecError:
            raise
        except Exception as error:  # pyRdfa has no exception of its own for a page that trips it
            raise unreadable("RDFa", None, str(error)) from None

    def _root_or_document(self) -> Any:
        """Whatever follows `</html>` belongs inside it, as in a browser."""
        return self._document.documentElement or self._document

    def _count(self, name: str, value: str) -> None:
        words = 1 if name == "content" else len(value.split()) or 1
        self._words += words * (_WORDS_PER_PREFIX if name.startswith(("prefix", "xmlns:")) else 1)
        if self._words > _MOST_WORDS:
            raise Refused(f"The page has more than {_MOST_WORDS:,} RDFa terms and links.")

    def _flush(self) -> None:
        if self._text:
            self._open[-1][0].appendChild(self._document.createTextNode("".join(self._text)))
            self._text.clear()


def _bears_on_rdfa(name: str, value: str) -> bool:
    if name in ("lang", "xml:lang"):
        return bool(_LANGUAGE.fullmatch(value))
    known = name in _ATTRIBUTES or name == "datetime" or name.startswith("xmlns:")
    return name == "content" or (known and len(value) <= LONGEST_IRI and _can_be_split(value))


def _can_be_split(address: str) -> bool:
    """pyRdfa gives up on the whole page at one link such as `http://[your site]/`."""
    try:
        urlsplit(address)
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


class _Sink:
    """As much of an `rdflib.Graph` as pyRdfa uses. The collector can stop it at any triple."""

    def __init__(self, found: Collector) -> None:
        self._found = found

    def add(self, triple: tuple[rdflib.term.Identifier, ...]) -> None:
        subject, predicate, value = triple
        if isinstance(value, rdflib.Literal):
            language, datatype = value.language or "", str(value.datatype or STRING)
            self._found.add([(_node(subject), str(predicate), str(value), language, datatype)])
        else:
            self._found.add([(_node(subject), str(predicate), _node(value), "", "")])

    def bind(self, *_: object) -> None:
        """Prefixes are of no use here."""


def _node(term: rdflib.term.Identifier) -> str:
    return f"_:{term}" if isinstance(term, rdflib.BNode) else str(term)
