"""When two URLs are on the same host. Blocks, pacing, key directories and connections all use this rule."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

DEFAULT_PORTS = {"http": 80, "https": 443}

_AUTHORITY = re.compile(r"(https?)://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_NUMERIC = re.compile(r"\d[\dxa-f.]*", re.ASCII)
_RESERVED = re.compile(r"(?:^|\.)(?:example\.(?:com|net|org)|example|invalid|test|localhost)$")
_LONGEST_AUTHORITY = 2048


def host_name(name: str) -> str:
    """The one spelling of a domain name or IP address: `bücher.example.` is `xn--bcher-kva.example`.

    Names follow IDNA 2008 with the mapping of UTS 46, as in browsers. An IPv6 address is in brackets.
    What is neither a name nor an IP address is only put in lower case.
    """
    if not name.isascii():
        import idna

        with suppress(UnicodeError):
            name = idna.encode(name, uts46=True).decode()
    name = name.lower().rstrip(".")
    if name.startswith("["):
        from ipaddress import IPv6Address

        with suppress(ValueError):
            ip = IPv6Address(name[1:].removesuffix("]").partition("%")[0])
            return str(ip.ipv4_mapped or f"[{ip}]")
    elif _NUMERIC.fullmatch(name):
        import socket

        with suppress(OSError):
            return socket.inet_ntoa(socket.inet_aton(name))  # 127.1, 0x7f.1 and 2130706433 are all 127.0.0.1
    return name


@lru_cache(maxsize=1024)  # a crawl asks about each URL at many steps
def host_of(url: str) -> str:
    """A URL's host name, with its port unless that is the default. Empty if it is not an HTTP URL."""
    return _host(url)[2]


def is_on_host(url: str, hosts: Collection[str]) -> bool:
    """Whether `url` is on one of `hosts` or their subdomains. A host with a port matches only itself.

    The `hosts` are spelled as by `host_of`.
    """
    if not hosts:
        return False
    name, port, _ = _host(url)
    labels = name.split(".")
    return f"{name}:{port}" in hosts or any(".".join(labels[i:]) in hosts for i in range(len(labels)))


def is_reserved(url: str) -> bool:
    """Whether RFC 2606 sets the host's name aside for examples and tests, so that nothing is there."""
    name = _host(url)[0]
    return name != "localhost" and bool(_RESERVED.search(name))


def _host(url: str) -> tuple[str, str, str]:
    match = _AUTHORITY.match(url)
    return _split(match[1].lower(), match[2][:_LONGEST_AUTHORITY]) if match else ("", "", "")


@lru_cache(maxsize=4096)
def _split(scheme: str, authority: str) -> tuple[str, str, str]:
    """The name, the port, and the two as `host_of` joins them."""
    name, colon, port = authority.rpartition(":")
    if not colon or "]" in port:
        name, port = authority, ""
    default = str(DEFAULT_PORTS[scheme])
    name, port = host_name(name), port[:-1].lstrip("0") + port[-1:] or default
    return name, port, name if port == default else f"{name}:{port}"
