"""Reading a response's headers (RFC 9110, RFC 9111 and RFC 8288). Names are in lower case."""

import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin

from foafrec.model.urls import MOST_POINTERS, link_from, points_at_rdf

Headers = Mapping[str, str]

_PARAMETER = re.compile(r'([\w-]+)(?:\s*=\s*(?:"([^"]*)"|([^\s,;]*)))?')
_SAFE_TO_ECHO = re.compile(r"[ -~]{1,256}")
_LINK = re.compile(r'<([^<>]*+)>((?:[^",<]++|"[^"]*+")*+)')
_FOREVER = 2.0**31


def by_name(fields: Iterable[tuple[bytes, bytes]]) -> Headers:
    """The different values of a repeated field are joined. Bytes that are not UTF-8 survive as surrogates."""
    headers: dict[str, str] = {}
    repeated: dict[str, list[str]] = {}
    for field, raw in fields:
        name, value = field.lower().decode("latin-1"), raw.rstrip().decode("utf-8", "surrogateescape")
        if name in headers:
            repeated.setdefault(name, [headers[name]]).append(value)
        headers[name] = value
    for name, values in repeated.items():
        headers[name] = ", ".join(dict.fromkeys(values))
    return headers


def content_type(headers: Headers) -> tuple[str, str]:
    """The media type and the character set, in lower case. Either may be empty."""
    media_type, _, rest = headers.get("content-type", "").partition(";")
    charset = _parameters(rest).get("charset", "") if rest else ""
    return media_type.strip().lower() if media_type.isascii() else "", charset if charset.isascii() else ""


def rdf_links(headers: Headers, url: str) -> tuple[str, ...]:
    """The RDF documents that the Link headers of the page at `url` point at."""
    targets = []
    for reference, rest in _LINK.findall(headers.get("link", "")):
        found = _parameters(rest)
        # With an anchor, the link is from another resource.
        if points_at_rdf(found.get("rel", ""), found.get("type", "")) and not found.get("anchor"):
            with suppress(ValueError):
                targets.append(link_from(url, urljoin(url, reference.strip())))
    return tuple(dict.fromkeys(filter(None, targets)))[:MOST_POINTERS]


def freshness(headers: Headers) -> float | None:
    """For how many more seconds the response is fresh. None if it does not say; 0 if it says so faultily."""
    directives = _parameters(headers["cache-control"]) if "cache-control" in headers else {}
    if "no-store" in directives or directives.get("no-cache") == "":  # with a value, it is about some headers
        return 0.0
    if "max-age" in directives:
        lifetime = _seconds(directives["max-age"])
    elif "expires" in headers:
        lifetime = _until(headers["expires"], headers)
    else:
        return None
    age = _seconds(headers.get("age", "").partition(",")[0])
    return max(0.0, (lifetime or 0.0) - (age or 0.0))


def retry_after(headers: Headers) -> float | None:
    text = headers.get("retry-after", "")
    seconds = _seconds(text)
    return _until(text, headers) if seconds is None else seconds


def validators(headers: Headers) -> tuple[str, str]:
    """The ETag and the Last-Modified date to send next time, where they can be relied on."""
    etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
    if modified == headers.get("date"):  # a second change within this second would get the same date
        modified = ""
    return (
        etag if _SAFE_TO_ECHO.fullmatch(etag) else "",
        modified if _SAFE_TO_ECHO.fullmatch(modified) else "",
    )


def _parameters(text: str) -> dict[str, str]:
    """Each `name=value` or bare name, in lower case. The first of a name counts."""
    return {name: quoted or bare for name, quoted, bare in reversed(_PARAMETER.findall(text.lower()))}


def _seconds(text: str) -> float | None:
    text = text.strip()
    return min(float(text), _FOREVER) if text.isascii() and text.isdigit() else None


def _until(date: str, headers: Headers) -> float | None:
    """The seconds left until a date, by the server's own clock if it gives one."""
    if (then := _timestamp(date)) is None:
        return None
    now = _timestamp(headers.get("date", "")) or time.time()
    return min(max(0.0, then - now), _FOREVER)


def _timestamp(date: str) -> float | None:
    try:
        parts = parsedate_tz(date)
        return float(mktime_tz(parts)) if parts else None
    except (ValueError, OverflowError, IndexError):
        return None
