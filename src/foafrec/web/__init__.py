"""Getting bytes from the web and from local files: politely, within limits, and only where allowed."""

from foafrec.web.answers import Reach, Redirect, Response, Unreachable
from foafrec.web.client import Client, fetch
from foafrec.web.files import as_url
from foafrec.web.hops import Hop
from foafrec.web.names import host_of, is_reserved, key_directory_urls

__all__ = [
    "Client",
    "Hop",
    "Reach",
    "Redirect",
    "Response",
    "Unreachable",
    "as_url",
    "fetch",
    "host_of",
    "is_reserved",
    "key_directory_urls",
]
