"""Which proxy, if any, the environment sets for a host.

The variables mean what they mean to curl. They are read here because the address guard must know beforehand
whether a proxy will make the connection, and because libcurl ignores `HTTP_PROXY` in upper case.
"""

import os
from contextlib import suppress
from ipaddress import ip_address, ip_network

import httpx

from foafrec.errors import InvalidValue
from foafrec.model.hosts import host_name


def proxy_for(scheme: str, name: str, port: int) -> httpx.URL | None:
    """`name` is spelled as by `host_name`, but an IPv6 address has no brackets."""
    variable = f"{scheme}_proxy" if _value(f"{scheme}_proxy") else "all_proxy"
    exceptions = _value("no_proxy").replace(",", " ").split()
    if not (text := _value(variable)) or any(_covers(entry, name, port) for entry in exceptions):
        return None
    with suppress(httpx.InvalidURL, ValueError):
        proxy = httpx.URL(text if "://" in text else f"http://{text}")
        if proxy.scheme in ("http", "https") and proxy.raw_host:
            return proxy
    raise InvalidValue(f"{variable.upper()} must be an HTTP proxy, such as http://proxy:3128.")


def _value(variable: str) -> str:
    return os.environ.get(variable, os.environ.get(variable.upper(), ""))


def _covers(entry: str, name: str, port: int) -> bool:
    """Whether an entry of NO_PROXY takes in this host. It is `*`, a domain, an IP address or a range."""
    if entry.count(":") == 1 or "]:" in entry:
        entry = entry.removesuffix(f":{port}")
    try:
        network = ip_network(entry.replace("[", "").replace("]", ""), strict=False)
        return ip_address(name) in network
    except ValueError:
        return entry == "*" or f".{name}".endswith(f".{host_name(entry.removeprefix('.'))}")
