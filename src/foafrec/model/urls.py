"""One spelling for each document's URL, and which links lead from one document to another."""

import re
from string import ascii_letters, digits
from urllib.parse import quote, unquote_to_bytes, urlsplit, urlunsplit

from foafrec.model.hosts import DEFAULT_PORTS

LONGEST_IRI = 2048
MOST_POINTERS = 8
"""How many links to RDF are followed from one page."""

_RDF_TYPES = {"application/rdf+xml", "text/turtle", "text/n3", "application/n-triples", "application/ld+json"}
_ALREADY_SPELLED = re.compile(
    r"(https?://[a-z0-9.-]+(?::(?!80/|443/)[1-9]\d{0,3}|:(?:[1-5]\d|6[0-4])\d{3})?(?:/(?!\.)[\w.~-]*)+)(?:#[!-~]*)?",
    re.ASCII,
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_HOST = re.compile(r"[\w.~-]+|[0-9a-f.]*:[\w:.%]+")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")


def document_url(iri: str) -> str | None:
    """The document that `iri` is part of, or None if it is not a well-formed web or file URL.

    The result has no fragment and no white space, and is normalised as in RFC 3986, section 6.2.
    """
    if len(iri) > LONGEST_IRI:
        return None
    if usual := _ALREADY_SPELLED.fullmatch(iri):
        return usual[1]
    if _UNPRINTABLE.search(iri := iri.strip()):
        return None
    try:
        parts = urlsplit(iri)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    if host and not _HOST.fullmatch(host):
        return None
    if parts.scheme == "file":
        path = _without_dots(quote(unquote_to_bytes(parts.path)))
        url = f"file://{'' if host == 'localhost' else host}{path}"
    elif parts.scheme in DEFAULT_PORTS and host:
        user, at, _ = parts.netloc.rpartition("@")
        place = _escaped(user) + at + (f"[{host}]" if ":" in host else host)
        place += "" if port in (None, DEFAULT_PORTS[parts.scheme]) else f":{port}"
        url = urlunsplit(
            (parts.scheme, place, _without_dots(_escaped(parts.path)), _escaped(parts.query), "")
        )
    else:
        return None
    return url if len(url) <= LONGEST_IRI else None


def link_from(url: str, iri: str) -> str | None:
    """The other document that `iri` leads to from the one at `url`. Only a file may lead to a file."""
    target = document_url(iri)
    forbidden = target and target.startswith("file:") and not url.startswith("file:")
    return None if forbidden or target == url else target


def points_at_rdf(relations: str, media_type: str) -> bool:
    """Whether a `<link>` element or a Link header with this `rel` and `type` names a page's RDF."""
    names, kind = set(relations.lower().split()), media_type.partition(";")[0].strip().lower()
    return "meta" in names or (kind in _RDF_TYPES and not names.isdisjoint(("alternate", "describedby")))


def _escaped(text: str) -> str:
    def normal(escape: re.Match[str]) -> str:
        character = chr(int(escape[0][1:], 16))
        return character if character in _UNRESERVED else escape[0].upper()

    text = re.sub(r"%(?![0-9a-fA-F]{2})", "%25", text)
    return _ESCAPE.sub(normal, quote(text, safe="%/:?@!$&'()*+,;="))


def _without_dots(path: str) -> str:
    segments = path.removeprefix("/").split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
