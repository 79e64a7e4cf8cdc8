"""Choosing a reader. Servers and file names are too often wrong about RDF, so the bytes decide."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from foafrec.errors import Unreadable
from foafrec.model.triples import Parsed
from foafrec.settings import Settings
from foafrec.sources.rdf.read.collect import Collector
from foafrec.sources.rdf.read.limits import NoStatements, NotRdf

_PROLOG = rb"(?:\s++|<\?.*?\?>|<!--.*?-->)*+"
_HTML = re.compile(
    _PROLOG + rb"<(?:!doctype\s+html|(?:html|head|body|title|meta|link|script|div|h1)[\s>/]|p\s)",
    re.IGNORECASE | re.DOTALL,
)
_XML = re.compile(rb"\s*+<(?:\?xml|!--|!DOCTYPE|\w+:RDF\b|[\w:.\x80-\xff-]++\s++[\w:.-]++\s*+=)")
_XML_ENCODING = re.compile(rb"<\?xml[^>]*\sencoding")
_JSON = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+["}]')
_TURTLE = re.compile(rb"\s*+(?:[@#\[]|<\w+://|<[>#]|_:|prefix\s|base\s)", re.IGNORECASE)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TURTLE_TYPES = ("text/turtle", "application/x-turtle", "application/n-triples", "text/n3")


def parse(body: bytes, url: str, media_type: str, settings: Settings, links: tuple[str, ...] = ()) -> Parsed:
    """What `body` says, with relative addresses resolved against `url`.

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
    text = _in_utf8(body, media_type)
    if not text or text.isspace():
        raise NoStatements("The document is empty.")
    if text.lstrip().startswith(b"-----BEGIN PGP "):
        raise NotRdf("Not RDF, but an OpenPGP signature, key or message. Name the document itself.")
    media_type = media_type.partition(";")[0].strip().lower()
    is_xml, is_json, is_turtle = _XML.match(text), _JSON.match(text), _TURTLE.match(text)
    # Each reader is imported when first needed: most crawls never meet some of them.
    if _HTML.match(text) or (media_type in _HTML_TYPES and not (is_xml or is_json or is_turtle)):
        from foafrec.sources.rdf.read.html import read_html

        page = read_html(text, url, found)
        return page._replace(pointers=tuple(dict.fromkeys(page.pointers + links)))
    if is_xml:
        from foafrec.sources.rdf.read.rdfxml import read_rdfxml

        read_rdfxml(body if body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else text, url, found)
    elif is_json:
        from foafrec.sources.rdf.read.jsonld import JsonLdReader

        JsonLdReader(url, found).read(text)
        if not found.triples:
            raise NotRdf("Not RDF, but JSON with no JSON-LD statements in it.")
    else:
        _read_as_turtle(text, url, found, expected=bool(is_turtle) or media_type in _TURTLE_TYPES)
    return Parsed(found.triples)


def _in_utf8(body: bytes, media_type: str) -> bytes:
    if not body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return _from_charset(body, media_type.partition("charset=")[2]).removeprefix(BOM_UTF8)
    try:
        return body.decode("utf-16").encode()
    except UnicodeError as error:
        raise Unreadable(f"Not valid UTF-16: {error}.") from None


def _from_charset(body: bytes, charset: str) -> bytes:
    """A server's word is often a default, and never signed, so valid UTF-8 and XML's own declaration win."""
    if charset and not _XML_ENCODING.match(body):
        try:
            body.decode()
        except UnicodeError:
            with suppress(LookupError, ValueError):
                return body.decode(charset).encode()
    return body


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
