"""Getting bytes from the web and from local files: politely, within limits, and only where allowed."""

from foafrec.web.client import Client, fetch
from foafrec.web.files import as_url
from foafrec.web.names import host_of, is_reserved, key_directory_urls
from foafrec.web.redirects import Hop
from foafrec.web.responses import NetworkScope, Redirect, Response, Unreachable

__all__ = [
    "Client",
    "Hop",
    "NetworkScope",
    "Redirect",
    "Response",
    "Unreachable",
    "as_url",
    "fetch",
    "host_of",
    "is_reserved",
    "key_directory_urls",
]
