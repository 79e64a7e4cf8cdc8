"""Getting bytes from the web and from local files: politely, within limits, and only where allowed."""

from foafrec.web.client import Client, fetch
from foafrec.web.files import as_url
from foafrec.web.key_directory import key_directory_urls
from foafrec.web.redirects import Request
from foafrec.web.responses import NetworkScope, Redirect, Response, Unreachable

__all__ = [
    "Client",
    "NetworkScope",
    "Redirect",
    "Request",
    "Response",
    "Unreachable",
    "as_url",
    "fetch",
    "key_directory_urls",
]
