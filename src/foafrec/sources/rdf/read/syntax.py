"""Choosing a reader. Servers and file names are too often wrong about RDF, so the bytes decide."""

import re

from foafrec.errors import Unreadable
from foafrec.model.triples import Parsed
from foafrec.settings import Settings
from foafrec.sources.decoding import UTF16_MARKS, in_utf8, other_kind, unpacked
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.limits import NoStatements, NotRdf

_PROLOG = rb"(?:\s++|<\?.*?\?>|<!--.*?-->)*+"
_HTML = re.compile(
    _PROLOG + rb"<(?:!doctype\s+html|(?:html|head|body|title|meta|link|script|div|h1)[\s>/]|p\s)",
    re.IGNORECASE | re.DOTALL,
)
_XML = re.compile(rb"\s*+<(?:\?xml|!--|!DOCTYPE|\w+:RDF\b|[\w:.\x80-\xff-]++\s++[\w:.-]++\s*+=)")
_JSON = re.compile(rb'(?:\s++|//.*+|/\*.*?\*/|```.*+)*+(?:\[\s*+)?\{\s*+["}]')
_TURTLE = re.compile(rb"\s*+(?:[@#\[]|<\w+://|<[>#]|_:|prefix\s|base\s)", re.IGNORECASE)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TURTLE_TYPES = ("text/turtle", "application/x-turtle", "application/n-triples", "text/n3")


def parse(body: bytes, url: str, media_type: str, settings: Settings, links: tuple[str, ...] = ()) -> Parsed:
    """What `body` says, with relative IRIs resolved against `url`.

    `media_type` may name a character set. `links`, from Link headers, join the pointers of a web page, or of
    anything else that is not RDF.

    Raises `Unreadable` with the line and the cause (`NotRdf`, if it is some other kind of thing),
    or `Refused` for a document that is past a limit.
    """
    return parse_and_weigh(body, url, media_type, settings, links)[0]


def parse_and_weigh(
    body: bytes, url: str, media_type: str, settings: Settings, links: tuple[str, ...] = ()
) -> tuple[Parsed, int]:
    """The same, with about how many bytes of memory it takes, which can be a thousand times the body's."""
    found = Collector(settings)
    try:
        return _read(body, url, media_type, found, links), found.weight
    except (NotRdf, NoStatements):
        if not links:
            raise
        return Parsed([], links), 0


def _read(body: bytes, url: str, media_type: str, found: Collector, links: tuple[str, ...]) -> Parsed:
    body = unpacked(body, found.settings.max_document_bytes)
    if kind := other_kind(body):
        raise NotRdf(f"Not RDF: it is {kind}.")
    text = in_utf8(body, media_type)
    if not text or text.isspace():
        raise NoStatements("The document is empty.")
    if text.lstrip().startswith(b"-----BEGIN PGP "):
        raise NotRdf("Not RDF, but an OpenPGP signature, key or message. Name the document itself.")
    media_type = media_type.partition(";")[0].strip().lower()
    is_xml, is_json, is_turtle = _XML.match(text), _JSON.match(text), _TURTLE.match(text)
    # Each reader is imported when first needed: most crawls never meet some of them.
    if _HTML.match(text) or (media_type in _HTML_TYPES and not (is_xml or is_json or is_turtle)):
        from foafrec.sources.rdf.read.html import read_html

        return read_html(text, url, found, links)
    if is_xml:
        from foafrec.sources.rdf.read.rdfxml import read_rdfxml

        read_rdfxml(body if body.startswith(UTF16_MARKS) else text, url, found)
    elif is_json:
        from foafrec.sources.rdf.read.jsonld import JsonLdReader

        (reader := JsonLdReader(url, found)).read(text)
        if not found.triples:
            raise NotRdf("Not RDF, but JSON with no JSON-LD statements in it.")
        return Parsed(found.triples, problems=tuple(reader.problems))
    else:
        _read_as_turtle(text, url, found, expected=bool(is_turtle) or media_type in _TURTLE_TYPES)
    return Parsed(found.triples)


def _read_as_turtle(text: bytes, url: str, found: Collector, *, expected: bool) -> None:
    from foafrec.sources.rdf.read.turtle import read_turtle

    try:
        read_turtle(text, url, found)
    except Unreadable as error:
        if expected or found.triples:
            raise
        raise NotRdf(f"Not RDF/XML, JSON-LD or HTML. {error}") from None
    if not found.triples:
        raise NoStatements("The document ends before its first statement.")
