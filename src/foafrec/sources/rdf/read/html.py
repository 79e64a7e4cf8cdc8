"""Web pages: the documents that they point at, their JSON-LD, and their RDFa."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from foafrec.errors import FoafrecError, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.triples import Parsed
from foafrec.model.urls import LONGEST_IRI, MOST_POINTERS, document_url, link_from, points_at_rdf
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.jsonld import JsonLdReader, RemoteContext
from foafrec.sources.rdf.read.limits import NotRdf, too_many

_MOST_ERRORS = 8
_JSON_START = re.compile(r"(?:(?<!CDATA)\[\s*+)?\{")
_RDFA_ATTRIBUTE = re.compile(rb"""\s(?:(?:typeof|about|property|resource)\s*+=|re[lv]\s*+=\s*+["']?\w++:)""")
_KNOWN_VOCABULARY = re.compile(
    rb"""foaf[:/]|foafrec/|rdfs:|rdf-schema#|skos[:/]|stuff/rev#|schema:|vocab=["']?https?://schema\.org"""
)


def read_html(body: bytes, url: str, found: Collector, links: tuple[str, ...]) -> Parsed:
    if body.count(b"<") > 3 * found.settings.max_triples:
        raise too_many(found.settings, "elements")
    page = _Page()
    _walk(body, page)
    base = document_url(_resolved(url, page.base or "")) or url
    # RDFa is slow to read, and most pages that have some use it only for link previews.
    if _RDFA_ATTRIBUTE.search(body) and _KNOWN_VOCABULARY.search(body):
        from foafrec.sources.rdf.read.rdfa import RdfaTree

        _walk(body, tree := RdfaTree(base, found.settings))
        tree.read(found)
    errors = _read_scripts(page.scripts, reader := JsonLdReader(base, found))
    named = (link_from(url, _resolved(base, href)) for href in page.pointers)
    pointers = dict.fromkeys((*filter(None, named), *links))
    if not (found.triples or pointers):
        raise errors[0] if errors else NotRdf("Not RDF, but a web page that holds none and points at none.")
    problems = tuple(Problem("script", f"Left out a script of the page. {error}") for error in errors)
    return Parsed(found.triples, tuple(pointers), (*problems, *reader.problems))


def _read_scripts(scripts: list[list[str]], reader: JsonLdReader) -> list[FoafrecError]:
    """Add the triples of each sound script, and return what is wrong with the first few that are not."""
    errors: list[FoafrecError] = []
    for script in map("".join, scripts):
        try:
            reader.read(_unwrapped(script).encode())
        except (Unreadable, RemoteContext) as error:
            # Most scripts are there for search engines, and their faults are of no interest.
            if "foaf" in script and len(errors) < _MOST_ERRORS:
                errors.append(error)
    return errors


def _unwrapped(script: str) -> str:
    """The JSON alone, without the CDATA section, the comment marks or the semicolon around it."""
    if not (start := _JSON_START.search(script)):
        return script
    end = script.rfind("}") + 1
    return script[start.start() : end] + "]" * start[0].startswith("[")


def _walk(body: bytes, target: Any) -> None:
    """Send the page's tags and text to `target`, without building a tree."""
    encoding = None  # as the page declares
    with suppress(UnicodeError):
        body.decode()
        encoding = "utf-8"  # which the server may have declared in its stead
    with suppress(etree.XMLSyntaxError):  # as in a browser, what came before the error stands
        etree.fromstring(body, etree.HTMLParser(target=target, encoding=encoding, no_network=True))


def _resolved(base: str, href: str) -> str:
    with suppress(ValueError):
        return urljoin(base, href.strip()[:LONGEST_IRI])
    return ""


class _Page:
    """Collects a page's base, its pointers and its JSON-LD."""

    def __init__(self) -> None:
        self.base: str | None = None
        self.pointers: list[str] = []
        self.scripts: list[list[str]] = []
        self._in_script = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag not in ("base", "link", "script"):
            return
        kind = attributes.get("type", "").partition(";")[0].strip().lower()
        if tag == "script" and kind == "application/ld+json":
            self.scripts.append([])
            self._in_script = True
        elif tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "link" and "href" in attributes and points_at_rdf(attributes.get("rel", ""), kind):
            self.pointers.append(attributes["href"])
            del self.pointers[MOST_POINTERS:]

    def data(self, text: str) -> None:
        if self._in_script:
            self.scripts[-1].append(text)

    def end(self, _: str) -> None:
        self._in_script = False

    def close(self) -> None:
        """lxml requires it."""
