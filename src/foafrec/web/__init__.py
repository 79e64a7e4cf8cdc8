"""Getting bytes from the web and from local files: politely, within limits, and only where allowed.

A request passes through `client` (the entry point), `redirects`, `politeness` (which applies `robots` and
`throttle`, and retries), `translation` (to and from httpx) and `transport` (libcurl, with `resolver`,
`guard`, `proxies` and `deadlines`). `revalidation` says when and how to ask again.
"""

from foafrec.web.client import Client, fetch
from foafrec.web.files import as_url
from foafrec.web.key_directory import key_directory_urls
from foafrec.web.messages import KEY_TYPES, Denied, NetworkScope, Redirect, Request, Response, Unreachable

__all__ = [
    "KEY_TYPES",
    "Client",
    "Denied",
    "NetworkScope",
    "Redirect",
    "Request",
    "Response",
    "Unreachable",
    "as_url",
    "fetch",
    "key_directory_urls",
]
