"""One spelling for each document's address."""

from urllib.parse import urlsplit, urlunsplit

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def document_url(iri: str) -> str | None:
    """The document that `iri` is part of, or None if it is not a well-formed web or file address."""
    try:
        scheme, host, path, query, _ = urlsplit(iri.strip())
    except ValueError:
        return None
    if scheme == "file":
        return urlunsplit((scheme, host, path, "", ""))
    if scheme not in _DEFAULT_PORTS or not host:
        return None
    return urlunsplit((scheme, host.lower().removesuffix(_DEFAULT_PORTS[scheme]), path or "/", query, ""))
