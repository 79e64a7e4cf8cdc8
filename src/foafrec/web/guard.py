"""The address guard: a document from the open internet may not lead to a private IP address."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from foafrec.errors import Refused
from foafrec.web.messages import NetworkScope

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Older Pythons call parts of these global. The last is where Azure serves its own virtual machines.
_SPECIAL = [ip_network(block) for block in ("192.0.0.0/24", "2001::/23", "3fff::/20", "168.63.129.16/32")]
# One label, a suffix kept for private use, or a last label that some parser would read as a number.
_LOCAL_NAME = re.compile(r"^[^.]*$|\.(?:localhost|localdomain|local|internal|lan|home|corp|arpa|\d+|0x\w*)$")


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet. One that is spelled in an odd way is not."""
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        embedded = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if embedded is None and ip not in _GLOBAL_UNICAST:
            return False
        ip = embedded or ip
    return ip.is_global and not ip.is_multicast and not any(ip in block for block in _SPECIAL)


def scope_of(address: str) -> NetworkScope:
    """The scope of a document served from this IP address. If that is unknown, it is the narrowest."""
    return NetworkScope.PUBLIC if not address or is_public(address) else NetworkScope.PRIVATE


def scope_behind_proxy(host: str, addresses: Sequence[str], scope: NetworkScope) -> NetworkScope:
    """What a document from `host` may lead to, when a proxy connects and only our own look-up can be judged.

    Raises Refused if `scope` does not allow the host.
    """
    if addresses:
        private = [not is_public(address) for address in addresses]
    else:  # behind many proxies only the proxy can look up public names
        private = [bool(_LOCAL_NAME.search(host.rstrip(".")))]
    if scope is NetworkScope.PUBLIC and any(private):
        raise forbidden(host)
    return NetworkScope.PRIVATE if all(private) else NetworkScope.PUBLIC


def forbidden(host: str) -> Refused:
    return Refused(f"{host} is a private address, and a public document may not lead to one")
